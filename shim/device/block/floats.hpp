// Reads and writes the floats of a run-time type as doubles, which represent every such float exactly.
#pragma once
#include "device/core/key_order.hpp"

namespace rocprim_shim {

// Rounding to odd: towards zero, with the last bit set if anything was lost. Rounding the result to a
// narrower type gives the same as rounding `value` directly, so there is no double-rounding error.
__device__ inline float round_to_odd(double value) {
    const float nearest = float(value);
    const bool grew = fabs(double(nearest)) > fabs(value);
    const bool is_inexact = double(nearest) != value;
    const uint32_t truncated = bit_cast<uint32_t>(nearest) - grew;
    return bit_cast<float>(truncated | is_inexact);
}

// Rounds to odd, like `round_to_odd`, an integer that may have more significant bits than a double holds.
__device__ inline double integer_rounded_to_odd(uint64_t integer) {
    constexpr unsigned double_digits = fraction_bits<double> + 1;
    constexpr unsigned excess_bits = 64 - double_digits;
    if ((integer >> double_digits) == 0) return double(integer);
    const bool is_inexact = (integer & low_bits(excess_bits)) != 0;
    return double(((integer >> excess_bits) | is_inexact) << excess_bits);
}

// Replaces a NaN by Rust's `NAN`. When an operation produces a NaN, its sign and payload differ
// between devices.
template <class T>
SHIM_FN T with_canonical_nan(T value, bool is_nan) {
    using W = Word<sizeof(T)>;
    constexpr uint64_t magnitude_bits = format_of<T>().top_bit() - 1;
    constexpr W canonical = W(magnitude_bits & ~low_bits(fraction_bits<T> - 1));
    return bit_cast<T>(is_nan ? canonical : bit_cast<W>(value));
}

// A double as significand * 2^exponent, where the significand's magnitude is in [0.5, 1). A zero, an infinity
// or a NaN is its own significand, and has a small exponent.
struct SplitDouble {
    double significand;
    int exponent;

    SHIM_FN static SplitDouble of(double value) {
        constexpr unsigned fraction = fraction_bits<double>;
        constexpr uint64_t exponent_field = low_bits(63) & ~low_bits(fraction);
        constexpr uint64_t exponent_of_half = 1022;
        constexpr int subnormal_shift = 64;
        const bool is_subnormal = (bit_cast<uint64_t>(value) & exponent_field) == 0;
        const uint64_t bits = bit_cast<uint64_t>(is_subnormal ? value * 0x1p64 : value);
        const uint64_t field = bits & exponent_field;
        if (field == 0 || field == exponent_field) return {value, 0};
        return {bit_cast<double>((bits ^ field) | exponent_of_half << fraction),
                int(field >> fraction) - int(exponent_of_half) - (is_subnormal ? subnormal_shift : 0)};
    }
};

// Undoes `SplitDouble`, for an exponent of any size.
__device__ inline double times_power_of_two(double significand, int64_t exponent) {
    constexpr int64_t past_every_double = 4096;
    return ldexp(significand, int(lesser(greater(exponent, -past_every_double), past_every_double)));
}

// One of the four float types, as run-time data.
struct FloatType {
    // The number of fraction bits, which tells the four types apart.
    unsigned fraction;
    uint64_t canonical_nan;

    SHIM_FN static FloatType of(Format format) {
        return {format.fraction_bits, KeyOrder<uint64_t>::of(format, false).canonical_nan()};
    }

    template <class T>
    __device__ bool is() const {
        return fraction == fraction_bits<T>;
    }

    __device__ double value_of(uint64_t bits) const {
        if (is<double>()) return bit_cast<double>(bits);
        if (is<float>()) return bit_cast<float>(uint32_t(bits));
        if (is<F16>()) return float(bit_cast<F16>(uint16_t(bits)));
        return float(bit_cast<BF16>(uint16_t(bits)));
    }

    // The bits of the nearest float of this type.
    __device__ uint64_t nearest(double value) const {
        if (value != value) return canonical_nan;
        if (is<double>()) return bit_cast<uint64_t>(value);
        if (is<float>()) return bit_cast<uint32_t>(float(value));
        const float odd = round_to_odd(value);
        return is<F16>() ? F16(odd).bits : BF16(odd).bits;
    }
};

}  // namespace rocprim_shim
