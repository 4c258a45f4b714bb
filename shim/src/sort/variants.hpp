// Which variants of the vendor's sorts are instantiated, and the untyped functions that call them. Each
// function is defined in a `vendor_*.sized.cpp` file of this folder, which is compiled once for each
// key size.
//
// A variant is one combination of key type, value size and direction. A variant costs 1 to 20 seconds to
// compile, so most key types share the variant of another type:
// - bf16 orders by its bits exactly as f16 does.
// - An XOR before and after the sort turns a signed sort into an unsigned one, and a descending sort into an
//   ascending one. The ascending variant for unsigned or float keys is called the base variant. The XORs cost
//   two passes over the keys, so the radix sort also has other variants for the common keys.
// - The merge sort encodes the keys as it loads them and decodes them as it stores them, which costs no pass.
#pragma once
#include <iterator>
#include <type_traits>

#include "device/core/key_order.hpp"
#include "device/core/segments.hpp"
#include "host/built_types.hpp"
#include "host/call.hpp"
#include "limits.hpp"
#include "vendor/sort_buffers.hpp"

namespace rocprim_shim {

struct SortVariant {
    Kind kind;
    size_t key_size;
    size_t value_size;
    bool descending;

    // The base variant that can sort this variant's keys once they are recoded.
    constexpr SortVariant base() const {
        return {kind == Kind::Float ? Kind::Float : Kind::Unsigned, key_size, value_size, false};
    }
    constexpr bool is_base() const { return kind != Kind::Signed && !descending; }
    constexpr bool equals_but_for_key_size(SortVariant other) const {
        return kind == other.kind && value_size == other.value_size && descending == other.descending;
    }
};

// The variants that can be built. A row stands for its own key size and all wider key sizes.
constexpr SortVariant sort_variants[] = {
    // The kind of key, its least size, the value's size, and whether it is descending.
    // The base variants, which take any length:
    {Kind::Unsigned, 1, 0, false},
    {Kind::Unsigned, 1, 4, false},
    {Kind::Unsigned, 4, 8, false},
    {Kind::Float, 2, 0, false},
    {Kind::Float, 2, 4, false},
    // The others, which are for the radix sort alone and take lengths below 2^31:
    {Kind::Unsigned, 4, 0, true},
    {Kind::Unsigned, 4, 4, true},
    {Kind::Unsigned, 4, 8, true},
    {Kind::Signed, 4, 0, false},
    {Kind::Signed, 4, 4, false},
    {Kind::Signed, 8, 8, false},
    {Kind::Signed, 4, 0, true},
    {Kind::Signed, 4, 4, true},
    {Kind::Signed, 8, 8, true},
    {Kind::Float, 2, 0, true},
    {Kind::Float, 2, 4, true},
};

constexpr bool is_listed(SortVariant variant) {
    for (const SortVariant& row : sort_variants)
        if (row.equals_but_for_key_size(variant) && row.key_size <= variant.key_size) return true;
    return false;
}

constexpr bool has_radix_sort(SortVariant variant) {
    const bool serves_all_integers = variant.is_base() && variant.kind == Kind::Unsigned;
    const bool is_needed =
        serves_all_integers ? any_integer_built(variant.key_size) : is_built(variant.kind, variant.key_size);
    return is_needed && is_listed(variant);
}

constexpr bool has_segmented_sort(SortVariant variant) {
    return variant.is_base() && has_radix_sort(variant) && variant.value_size < 8;
}

constexpr bool has_merge_sort(SortVariant variant) {
    return variant.is_base() && has_radix_sort(variant) && vendor::merge_sort_is_sound;
}

using UntypedSortBuffers = SortBuffers<void, void>;

// The two radix sorts set `buffers.in_other` to say which buffers hold the result.
template <size_t KeySize>
void radix_sort(Call& call, SortVariant variant, UntypedSortBuffers& buffers, size_t len, BitRange bits);
template <size_t KeySize>
void segmented_sort(Call& call, SortVariant variant, UntypedSortBuffers& buffers, const Segments& segments,
                    BitRange bits);
// The merge sort reads `keys` and `values` and writes the `other_` buffers, which may be the same buffers.
// `variant` is the keys' base variant.
template <size_t KeySize>
void merge_sort(Call& call, SortVariant variant, const UntypedSortBuffers& buffers, uint32_t len, Format key,
                bool descending);

struct NoValue {};

// The types of a row of `sort_variants`, at one key size.
template <size_t KeySize, size_t Row>
struct VariantTypes {
    static constexpr SortVariant variant = {sort_variants[Row].kind, KeySize, sort_variants[Row].value_size,
                                            sort_variants[Row].descending};

    using Integer =
        Conditional<variant.kind == Kind::Signed, std::make_signed_t<Word<KeySize>>, Word<KeySize>>;
    using Float = Conditional<KeySize == 2, __half, Conditional<KeySize == 4, float, double>>;
    using Key = Conditional<variant.kind == Kind::Float, Float, Integer>;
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
