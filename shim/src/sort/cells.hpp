// Which of the vendor's sorts are instantiated, and the untyped doors to them. Each door is a file of this
// folder, compiled once for each key size.
//
// A sort costs 1 to 20 seconds to compile, so most key types share another's cell:
// - bf16 orders by its bits exactly as f16 does.
// - An XOR before and after turns a signed sort into an unsigned one, and a descending one into an ascending.
//   That costs two passes, so the common keys have radix cells of their own.
// - The merge sort applies the order's code as it loads and stores, which costs no pass.
#pragma once
#include "limits.hpp"
#include "support/call.hpp"
#include "support/segments.hpp"
#include "support/sort_buffers.hpp"

namespace rocprim_shim::sorting {

struct Cell {
    Kind kind;
    size_t key_size;
    size_t value_size;  // 0, 4 or 8
    bool descending;

    // The cell that this one's keys can be turned into.
    constexpr Cell base() const {
        return {kind == Kind::Float ? kind : Kind::Unsigned, key_size, value_size, false};
    }
    constexpr bool is_base() const { return kind != Kind::Signed && !descending; }
    constexpr bool operator==(const Cell& other) const {
        return kind == other.kind && value_size == other.value_size && descending == other.descending;
    }
};

// Base cells take any length.
constexpr bool has_base_cell(Cell cell) {
    const bool built =
        cell.kind == Kind::Float ? is_built(Kind::Float, cell.key_size) : any_integer_built(cell.key_size);
    return built && cell.is_base() &&
           (cell.value_size < 8 || (cell.kind != Kind::Float && cell.key_size >= 4));
}

// The others take lengths below 2^31.
constexpr bool has_radix_cell(Cell cell) {
    if (cell.is_base()) return has_base_cell(cell);
    const bool common = cell.kind == Kind::Float || cell.key_size >= 4;
    const bool rare_value = cell.value_size == 8 && cell.kind == Kind::Signed && cell.key_size == 4;
    return common && !rare_value && is_built(cell.kind, cell.key_size) && has_base_cell(cell.base());
}

constexpr bool has_segmented_cell(Cell cell) { return has_base_cell(cell) && cell.value_size < 8; }
constexpr bool has_merge_cell(Cell cell) { return vendor::merge_sort_is_sound && has_base_cell(cell); }

using Buffers = SortBuffers<void, void>;

struct Bits {
    unsigned begin, end;
};

// The radix sorts set `buffers.in_other`.
template <size_t KeySize>
void radix_sort(Call& call, Cell cell, Buffers& buffers, size_t len, Bits bits);
template <size_t KeySize>
void segmented_sort(Call& call, Cell cell, Buffers& buffers, const Segments& segments, Bits bits);
// The buffers are inputs and outputs, and may be the same.
template <size_t KeySize>
void merge_sort(Call& call, Cell cell, const Buffers& buffers, uint32_t len, Type key_type, bool descending);

struct NoValue {};

// A cell as a type.
template <size_t KeySize, size_t Index>
struct CellAt {
    static constexpr Cell cell = {Kind(Index % 3), KeySize, Index / 3 % 3 * 4, Index / 9 == 1};

    using Float = std::conditional_t<KeySize == 2, __half, std::conditional_t<KeySize == 4, float, double>>;
    using Key =
        std::tuple_element_t<Index % 3, std::tuple<Word<KeySize>, std::make_signed_t<Word<KeySize>>, Float>>;
    using Value = std::conditional_t<cell.value_size == 0, NoValue, Word<cell.value_size>>;

    static SortBuffers<Key, Value> typed(const Buffers& b) {
        return {static_cast<Key*>(b.keys), static_cast<Key*>(b.other_keys), static_cast<Value*>(b.values),
                static_cast<Value*>(b.other_values), b.ping_pong};
    }
};

template <size_t KeySize, bool (*Exists)(Cell), class F, size_t... Indices>
void with_cell(Cell cell, F f, std::index_sequence<Indices...>) {
    const auto visit = [&](auto at) {
        if constexpr (Exists(decltype(at)::cell))
            if (decltype(at)::cell == cell) return f(at), true;
        return false;
    };
    require((visit(CellAt<KeySize, Indices>{}) || ...), "no sort is built for these types");
}

// Calls `f` with the CellAt of `cell`. Only cells that exist are instantiated.
template <size_t KeySize, bool (*Exists)(Cell), class F>
void with_cell(Cell cell, F f) {
    with_cell<KeySize, Exists>(cell, f, std::make_index_sequence<18>{});
}

}  // namespace rocprim_shim::sorting
