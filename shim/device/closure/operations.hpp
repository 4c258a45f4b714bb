// The operations that a closure is made of, with Rust's results wherever C++ gives a different result or
// leaves it undefined. Integers wrap, and are never promoted. 16-bit floats compute as floats, and are
// rounded after each step. A truth value is a uint8_t of 0 or 1.
//
// The compiler's options must forbid contracting a multiply and an add into an FMA.
#pragma once
#include "device/block/cast.hpp"
#include "device/core/key_order.hpp"

namespace rocprim_shim::op {

// ---- All numbers.

// The unsigned number that a sort compares, for the `Key` that has these bits.
template <class Key, class Bits>
__device__ Bits sort_rank(Bits bits, bool is_descending, bool nans_last) {
    return Bits(KeyOrder<CodeOf<Key>>::of(format_of<Key>(), is_descending).rank(bits, nans_last));
}

template <class T>
__device__ T add(T a, T b) {
    return narrow<T>(widen(a) + widen(b));
}

template <class T>
__device__ T subtract(T a, T b) {
    if constexpr (is_integer<T>)
        return narrow<T>(widen(a) - widen(b) + vendor::unseen_zero());
    else
        return narrow<T>(widen(a) - widen(b));
}

template <class T>
__device__ T multiply(T a, T b) {
    return narrow<T>(widen(a) * widen(b));
}

template <class T>
__device__ T negate(T a) {
    if constexpr (is_integer<T>)
        return subtract(T(0), a);
    else
        return from_bits<T>(bits_of(a) ^ format_of<T>().top_bit());
}

template <class T>
__device__ T absolute(T a) {
    if constexpr (is_signed<T>)
        return a < 0 ? negate(a) : a;
    else if constexpr (is_integer<T>)
        return a;
    else
        return from_bits<T>(bits_of(a) & ~format_of<T>().top_bit());
}

// An integer divided by zero gives zero.
template <class T>
__device__ T divide(T a, T b) {
    if constexpr (is_integer<T>) {
        if (is_signed<T> && b == T(-1)) return negate(a);
        return b == 0 ? T(0) : T(a / b);
    } else {
        return narrow<T>(widen(a) / widen(b));
    }
}

template <class T>
__device__ T remainder(T a, T b) {
    if constexpr (is_same<T, double>)
        return fmod(a, b);
    else if constexpr (!is_integer<T>)
        return narrow<T>(fmodf(widen(a), widen(b)));
    else
        return b == 0 || (is_signed<T> && b == T(-1)) ? T(0) : T(a % b);
}

template <class T>
__device__ T whole_power(T a, uint32_t exponent) {
    auto base = widen(a);
    decltype(base) power = 1;
    for (; exponent != 0; exponent /= 2) {
        if (exponent % 2 == 1) power *= base;
        base *= base;
    }
    return narrow<T>(power);
}

// For floats, `minimum` and `maximum` ignore a NaN operand, and order -0 below +0.
template <class T>
__device__ T minimum(T a, T b) {
    if constexpr (is_integer<T>)
        return lesser(a, b);
    else if constexpr (is_same<T, double>)
        return fmin(vendor::extremum_operand(a, b), vendor::extremum_operand(b, a));
    else
        return narrow<T>(fminf(vendor::extremum_operand(widen(a), widen(b)),
                               vendor::extremum_operand(widen(b), widen(a))));
}

template <class T>
__device__ T maximum(T a, T b) {
    if constexpr (is_integer<T>)
        return greater(a, b);
    else if constexpr (is_same<T, double>)
        return fmax(vendor::extremum_operand(a, b), vendor::extremum_operand(b, a));
    else
        return narrow<T>(fmaxf(vendor::extremum_operand(widen(a), widen(b)),
                               vendor::extremum_operand(widen(b), widen(a))));
}

// Wraps the left operand of a comparison, so that the compiler cannot fuse the comparison with a `select` of
// the same floats.
template <class T>
__device__ auto compared(T value) {
    if constexpr (is_integer<T>)
        return value;
    else
        return vendor::isolated(widen(value));
}

template <class T>
__device__ uint8_t less(T a, T b) {
    return compared(a) < b;
}

template <class T>
__device__ uint8_t less_or_equal(T a, T b) {
    return compared(a) <= b;
}

template <class T>
__device__ uint8_t equal(T a, T b) {
    return compared(a) == b;
}

template <class T>
__device__ T select(uint8_t condition, T if_true, T if_false) {
    return from_bits<T>(condition ? bits_of(if_true) : bits_of(if_false));
}

// ---- Integers.

// An optimisation barrier: returns `a`, but hides from the compiler how `a` was computed.
template <class T>
__device__ T opaque(T a) {
    using Float = Conditional<sizeof(T) == 8, double, float>;
    return T(bit_cast<CodeOf<T>>(vendor::isolated(bit_cast<Float>(widen(a)))));
}

template <class T>
__device__ T multiply_high(T a, T b) {
    if constexpr (sizeof(T) < 8) {
        return T(uint64_t(a) * uint64_t(b) >> bits_in<T>);
    } else {
        // A negative factor reads as 2^64 more than it is.
        const uint64_t excess = is_signed<T> ? uint64_t((a >> 63) & b) + uint64_t((b >> 63) & a) : 0;
        return T(__umul64hi(a, b) - excess);
    }
}

template <class T>
__device__ T bit_and(T a, T b) {
    return T(a & b);
}

template <class T>
__device__ T bit_or(T a, T b) {
    return T(a | b);
}

template <class T>
__device__ T bit_xor(T a, T b) {
    return T(a ^ b);
}

template <class T>
__device__ T shift_left(T a, T amount) {
    return T(widen(a) << (unsigned(amount) % bits_in<T>));
}

template <class T>
__device__ T shift_right(T a, T amount) {
    return T(a >> (unsigned(amount) % bits_in<T>));
}

template <class T>
__device__ T rotate_left(T a, T amount) {
    const unsigned left = unsigned(amount) % bits_in<T>;
    const unsigned right = (bits_in<T> - left) % bits_in<T>;
    return T((bits_of(a) << left) | (bits_of(a) >> right));
}

template <class T>
__device__ T count_ones(T a) {
    const uint64_t bits = bits_of(a);
    return T(__popc(uint32_t(bits)) + __popc(uint32_t(bits >> 32)));
}

template <class T>
__device__ T leading_zeros(T a) {
    return T(bits_in<T> - bit_length(bits_of(a)));
}

template <class T>
__device__ T trailing_zeros(T a) {
    const T below_lowest_one = T(~widen(a) & (widen(a) - 1));
    return count_ones(below_lowest_one);
}

template <class T>
__device__ T reverse_bits(T a) {
    if constexpr (sizeof(T) == 8)
        return T(__brevll(a));
    else
        return T(__brev(bits_of(a)) >> (32 - bits_in<T>));
}

// ---- Floats.

// Defines the operation `name`, which calls the C function `of_doubles`, or that function's `float` version.
#define SHIM_FLOAT_OPERATION(name, of_doubles)                             \
    template <class T, class... Others>                                    \
    __device__ T name(T a, Others... others) {                             \
        if constexpr (is_same<T, double>)                                  \
            return ::of_doubles(a, others...);                             \
        else                                                               \
            return narrow<T>(::of_doubles##f(widen(a), widen(others)...)); \
    }

SHIM_FLOAT_OPERATION(multiply_add, fma)
SHIM_FLOAT_OPERATION(square_root, sqrt)
SHIM_FLOAT_OPERATION(round_down, floor)
SHIM_FLOAT_OPERATION(round_up, ceil)
SHIM_FLOAT_OPERATION(round_half_away, round)
SHIM_FLOAT_OPERATION(round_half_even, rint)
SHIM_FLOAT_OPERATION(round_towards_zero, trunc)
SHIM_FLOAT_OPERATION(cube_root, cbrt)
SHIM_FLOAT_OPERATION(exponential, exp)
SHIM_FLOAT_OPERATION(binary_exponential, exp2)
SHIM_FLOAT_OPERATION(exponential_minus_one_of_nonzero, expm1)
SHIM_FLOAT_OPERATION(logarithm, log)
SHIM_FLOAT_OPERATION(binary_logarithm, log2)
SHIM_FLOAT_OPERATION(decimal_logarithm, log10)
SHIM_FLOAT_OPERATION(logarithm_of_one_plus, log1p)
SHIM_FLOAT_OPERATION(sine, sin)
SHIM_FLOAT_OPERATION(cosine, cos)
SHIM_FLOAT_OPERATION(tangent, tan)
SHIM_FLOAT_OPERATION(arc_sine, asin)
SHIM_FLOAT_OPERATION(arc_cosine, acos)
SHIM_FLOAT_OPERATION(arc_tangent, atan)
SHIM_FLOAT_OPERATION(arc_tangent_of_ratio, atan2)
SHIM_FLOAT_OPERATION(hyperbolic_sine, sinh)
SHIM_FLOAT_OPERATION(hyperbolic_cosine, cosh)
SHIM_FLOAT_OPERATION(hyperbolic_tangent, tanh)
SHIM_FLOAT_OPERATION(hypotenuse, hypot)
SHIM_FLOAT_OPERATION(power, pow)

template <class T>
__device__ T canonical_nan(T a) {
    return with_canonical_nan(a, compared(a) != a);
}

// `significand`, `exponent` and `scale` let a product keep its exponent apart from its significand.
__device__ inline double significand(double a) { return SplitDouble::of(a).significand; }
__device__ inline double exponent(double a) { return SplitDouble::of(a).exponent; }
__device__ inline double scale(double significand, double exponent) {
    return times_power_of_two(significand, int64_t(exponent));
}

// AMD's `expm1` gives +0 for -0.
template <class T>
__device__ T exponential_minus_one(T a) {
    return widen(a) == 0 ? a : exponential_minus_one_of_nonzero(a);
}

// ---- Out-of-line versions of the long operations, which a kernel calls instead of inlining.

#define SHIM_CALLED_OPERATION(name)                                                   \
    template <class Result, class... Operands>                                        \
    __device__ __attribute__((noinline)) Result called_##name(Operands... operands) { \
        return name<Result>(operands...);                                             \
    }

SHIM_CALLED_OPERATION(arc_cosine)
SHIM_CALLED_OPERATION(arc_sine)
SHIM_CALLED_OPERATION(arc_tangent)
SHIM_CALLED_OPERATION(arc_tangent_of_ratio)
SHIM_CALLED_OPERATION(binary_exponential)
SHIM_CALLED_OPERATION(binary_logarithm)
SHIM_CALLED_OPERATION(cast)
SHIM_CALLED_OPERATION(cosine)
SHIM_CALLED_OPERATION(cube_root)
SHIM_CALLED_OPERATION(decimal_logarithm)
SHIM_CALLED_OPERATION(divide)
SHIM_CALLED_OPERATION(exponential)
SHIM_CALLED_OPERATION(exponential_minus_one)
SHIM_CALLED_OPERATION(hyperbolic_cosine)
SHIM_CALLED_OPERATION(hyperbolic_sine)
SHIM_CALLED_OPERATION(hyperbolic_tangent)
SHIM_CALLED_OPERATION(hypotenuse)
SHIM_CALLED_OPERATION(logarithm)
SHIM_CALLED_OPERATION(logarithm_of_one_plus)
SHIM_CALLED_OPERATION(power)
SHIM_CALLED_OPERATION(remainder)
SHIM_CALLED_OPERATION(round_half_away)
SHIM_CALLED_OPERATION(sine)
SHIM_CALLED_OPERATION(square_root)
SHIM_CALLED_OPERATION(tangent)
SHIM_CALLED_OPERATION(whole_power)

}  // namespace rocprim_shim::op
