// Which variants of the vendor's sorts are instantiated, and the untyped functions that call them. Each
// function is defined in a `vendor_*.sized.cpp` file of this folder, which is compiled once for each
// key size.
//
// A variant is one combination of key type and value size. A variant costs 1 to 20 seconds to compile, so
// only ascending sorts of unsigned keys and of floats are built:
// - bf16 orders by its bits exactly as f16 does.
// - An XOR before and after the sort turns a signed sort into an unsigned one, and a descending sort into an
//   ascending one. In the radix sorts the XORs cost two passes over the keys.
// - The merge sort encodes the keys as it loads them and decodes them as it stores them, which costs no pass.
#pragma once
#include <iterator>

#include "device/core/key_order.hpp"
#include "device/core/segments.hpp"
#include "host/built_types.hpp"
#include "host/call.hpp"
#include "limits.hpp"
#include "vendor/sort_buffers.hpp"

namespace rocprim_shim {

struct SortVariant {
    // `Unsigned` or `Float`.
    Kind kind;
    size_t key_size;
    size_t value_size;

    constexpr bool equals_but_for_key_size(SortVariant other) const {
        return kind == other.kind && value_size == other.value_size;
    }
};

// The variants that can be built: the kind of key, its least size, and the value's size. A row stands for its
// own key size and all wider key sizes.
constexpr SortVariant sort_variants[] = {
    {Kind::Unsigned, 1, 0}, {Kind::Unsigned, 1, 4}, {Kind::Unsigned, 4, 8},
    {Kind::Float, 2, 0},    {Kind::Float, 2, 4},
};

constexpr bool is_listed(SortVariant variant) {
    for (const SortVariant& row : sort_variants)
        if (row.equals_but_for_key_size(variant) && row.key_size <= variant.key_size) return true;
    return false;
}

constexpr bool has_radix_sort(SortVariant variant) {
    const bool is_needed = variant.kind == Kind::Float ? is_built(Kind::Float, variant.key_size)
                                                       : any_integer_built(variant.key_size);
    return is_needed && is_listed(variant);
}

constexpr bool has_segmented_sort(SortVariant variant) {
    return has_radix_sort(variant) && variant.value_size < 8;
}

constexpr bool has_merge_sort(SortVariant variant) {
    return has_radix_sort(variant) && vendor::merge_sort_is_sound;
}

using UntypedSortBuffers = SortBuffers<void, void>;

// The two radix sorts set `buffers.in_other` to say which buffers hold the result.
template <size_t KeySize>
void radix_sort(Call& call, SortVariant variant, UntypedSortBuffers& buffers, size_t len, BitRange bits);
template <size_t KeySize>
void segmented_sort(Call& call, SortVariant variant, UntypedSortBuffers& buffers, const Segments& segments,
                    BitRange bits);
// The merge sort reads `keys` and `values` and writes the `other_` buffers, which may be the same buffers.
template <size_t KeySize>
void merge_sort(Call& call, SortVariant variant, const UntypedSortBuffers& buffers, uint32_t len, Format key,
                bool descending);

struct NoValue {};

// The types of a row of `sort_variants`, at one key size.
template <size_t KeySize, size_t Row>
struct VariantTypes {
    static constexpr SortVariant variant = {sort_variants[Row].kind, KeySize, sort_variants[Row].value_size};

    using Float = Conditional<KeySize == 2, __half, Conditional<KeySize == 4, float, double>>;
    using Key = Conditional<variant.kind == Kind::Float, Float, Word<KeySize>>;
    using Value = Conditional<variant.value_size == 0, NoValue, Word<variant.value_size>>;

    static SortBuffers<Key, Value> typed(const UntypedSortBuffers& buffers) {
        return {static_cast<Key*>(buffers.keys), static_cast<Key*>(buffers.other_keys),
                static_cast<Value*>(buffers.values), static_cast<Value*>(buffers.other_values),
                buffers.ping_pong};
    }
};

// Calls `function` with the `VariantTypes` of `variant`. `function` is instantiated only for the variants
// that `Exists` accepts.
template <size_t KeySize, bool (*Exists)(SortVariant), size_t Row = 0, class Function>
void with_variant(SortVariant variant, Function function) {
    using Types = VariantTypes<KeySize, Row>;
    if constexpr (Exists(Types::variant)) {
        if (Types::variant.equals_but_for_key_size(variant)) return function(Types{});
    }
    if constexpr (Row + 1 < std::size(sort_variants))
        with_variant<KeySize, Exists, Row + 1>(variant, function);
    else
        throw Failure(ROCPRIM_SHIM_INVALID_ARGUMENT, "no sort is built for these types");
}

}  // namespace rocprim_shim
