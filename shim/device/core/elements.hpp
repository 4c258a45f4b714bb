// The element types, and the dispatch from a run-time type or size to a template argument.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// The 16-bit floats are storage only. They convert through float, rounding to nearest, ties to even.
struct F16 {
    uint16_t bits;

    F16() = default;
    SHIM_FN explicit F16(float value) : bits(vendor::float_to_half(value)) {}
    SHIM_FN operator float() const { return vendor::half_to_float(bits); }
};

// bfloat16: the high 16 bits of a float.
struct BF16 {
    uint16_t bits;

    BF16() = default;
    SHIM_FN explicit BF16(float value) {
        // This bit is set in every NaN. Truncation might otherwise leave a fraction of zero, which
        // means infinity.
        constexpr uint32_t quiet_bit = 0x40;
        constexpr uint32_t just_under_half = 0x7FFF;
        const uint32_t wide = bit_cast<uint32_t>(value);
        const uint32_t truncated = wide >> 16;
        const uint32_t rounded = (wide + just_under_half + truncated % 2) >> 16;
        const bool is_nan = value != value;
        bits = uint16_t(is_nan ? truncated | quiet_bit : rounded);
    }
    SHIM_FN operator float() const { return bit_cast<float>(uint32_t(bits) << 16); }
};

template <class... Types>
struct TypeList {
    static constexpr uint32_t count = sizeof...(Types);
};

using Elements = TypeList<uint8_t, int8_t, uint16_t, int16_t, uint32_t, int32_t, uint64_t, int64_t, F16, BF16,
                          float, double>;

// An element type, as an index into `Elements`. This is the C ABI's rocprim_shim_type.
using Type = uint32_t;
constexpr Type type_count = Elements::count;

// The number of bits in a float's fraction, or 0 for an integer.
template <class T>
inline constexpr unsigned fraction_bits = 0;
template <>
inline constexpr unsigned fraction_bits<F16> = 10;
template <>
inline constexpr unsigned fraction_bits<BF16> = 7;
template <>
inline constexpr unsigned fraction_bits<float> = 23;
template <>
inline constexpr unsigned fraction_bits<double> = 52;

template <class T>
inline constexpr bool is_integer = fraction_bits<T> == 0;

enum class Kind { Unsigned, Signed, Float };

// An element type, as run-time data.
struct Format {
    Kind kind;
    unsigned fraction_bits;
    size_t size;

    SHIM_FN constexpr unsigned bits() const { return unsigned(8 * size); }
    SHIM_FN constexpr uint64_t top_bit() const { return uint64_t(1) << (bits() - 1); }
};

template <class T>
SHIM_FN constexpr Format format_of() {
    if constexpr (is_integer<T>)
        return {T(-1) < T(1) ? Kind::Signed : Kind::Unsigned, 0, sizeof(T)};
    else
        return {Kind::Float, fraction_bits<T>, sizeof(T)};
}

template <class... Types>
SHIM_FN constexpr Format format_in(TypeList<Types...>, Type type) {
    const Format formats[] = {format_of<Types>()...};
    return formats[type];
}

// `type` is below `type_count`.
SHIM_FN constexpr Format format_of(Type type) { return format_in(Elements{}, type); }

// The recursion behind `with_type`. `Tag` is the index of `First` in `Elements`.
SHIM_EITHER_SIDE
template <Type Tag, class Function, class First, class... Rest>
SHIM_FN void with_type_in(TypeList<First, Rest...>, Type type, Function& function) {
    if (type == Tag)
        function(First{});
    else if constexpr (sizeof...(Rest) > 0)
        with_type_in<Tag + 1>(TypeList<Rest...>{}, type, function);
}

// Calls `function` with a dummy value of the element type. As with the other `with_` functions, `function` is
// a generic lambda, which gets the type from `decltype` of its argument.
SHIM_EITHER_SIDE
template <class Function>
SHIM_FN void with_type(Type type, Function&& function) {
    with_type_in<0>(Elements{}, type, function);
}

// A word is an unsigned integer of 1, 2, 4 or 8 bytes. Kernels hold the bits of any element in a word.
template <size_t Size>
using Word = Conditional<Size == 1, uint8_t,
                         Conditional<Size == 2, uint16_t, Conditional<Size == 4, uint32_t, uint64_t>>>;

// Calls `function` with a dummy value of type `Word<size>`.
SHIM_EITHER_SIDE
template <class Function>
SHIM_FN void with_word(size_t size, Function&& function) {
    if (size == 4)
        function(uint32_t{});
    else if (size == 8)
        function(uint64_t{});
    else if (size == 2)
        function(uint16_t{});
    else
        function(uint8_t{});
}

}  // namespace rocprim_shim
