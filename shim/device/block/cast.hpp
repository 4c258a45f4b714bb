// Conversions between the element types, with the results of Rust's `as`. A float is rounded once. Both the
// built-in cast and closures use these functions.
#pragma once

#include "device/block/floats.hpp"

namespace rocprim_shim::op {

template <class T>
inline constexpr bool is_signed = format_of<T>().kind == Kind::Signed;
template <class T>
inline constexpr bool is_short_float = !is_integer<T> && sizeof(T) == 2;
template <class T>
inline constexpr unsigned bits_in = 8 * sizeof(T);

// Converts a value to the type in which arithmetic on it is done. For an integer, that is an unsigned type of
// 32 or 64 bits, and a signed value is sign-extended. For a 16-bit float, it is `float`.
template <class T>
__device__ auto widen(T value) {
    if constexpr (is_integer<T>)
        return CodeOf<T>(value);
    else if constexpr (is_short_float<T>)
        return vendor::isolated(float(value));
    else
        return value;
}

template <class T, class Wide>
__device__ T narrow(Wide value) {
    if constexpr (is_short_float<T>)
        return T(vendor::isolated(value));
    else if constexpr (is_integer<T> && sizeof(T) < 4)
        return T(vendor::computed_in_32_bits(value));
    else
        return T(value);
}

// The value's bits, zero-extended.
template <class T>
__device__ CodeOf<T> bits_of(T value) {
    return bit_cast<Word<sizeof(T)>>(value);
}

template <class T>
__device__ T from_bits(uint64_t bits) {
    return bit_cast<T>(Word<sizeof(T)>(bits));
}

// Rounds towards zero, and clamps to the integer type. A NaN gives 0.
template <class To, class Float>
__device__ To saturate(Float value) {
    constexpr uint64_t highest = low_bits(bits_in<To> - is_signed<To>);
    constexpr To lowest = To(~highest);
    // highest + 1, which may not fit the integer.
    constexpr Float beyond = Float(highest / 2 + 1) * 2;
    if (value >= beyond) return To(highest);
    if (value > Float(lowest)) return To(value);
    return value != value ? To(0) : lowest;
}

// Converts to a double on the way to a 16-bit float. An inexact result is rounded to odd, so rounding the
// double to 16 bits gives the same result as rounding `value` directly.
template <class From>
__device__ double to_sticky_double(From value) {
    if constexpr (is_integer<From> && sizeof(From) == 8) {
        const bool is_negative = is_signed<From> && int64_t(value) < 0;
        const uint64_t negated = 0 - uint64_t(value) + vendor::unseen_zero();
        const double magnitude = integer_rounded_to_odd(is_negative ? negated : uint64_t(value));
        return is_negative ? -magnitude : magnitude;
    } else {
        return double(value);
    }
}

template <class To, class From>
__device__ To cast(From value) {
    if constexpr (is_short_float<From>)
        return cast<To>(widen(value));
    else if constexpr (is_integer<To> && !is_integer<From>)
        return saturate<To>(value);
    else if constexpr (!is_short_float<To>)
        return To(value);
    else if constexpr (is_same<From, float> || sizeof(From) <= 2)
        return narrow<To>(float(value));
    else
        return narrow<To>(round_to_odd(to_sticky_double(value)));
}

}  // namespace rocprim_shim::op
