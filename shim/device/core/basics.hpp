// The few parts of the standard library that device code needs. hipRTC and NVRTC have no standard headers.
#pragma once
#include "intrinsics.hpp"

// A function for both the host and the device.
#define SHIM_FN __host__ __device__ inline

namespace rocprim_shim {

// The same types as the standard library's on 64-bit Linux.
using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long;
using uint64_t = unsigned long;
using size_t = unsigned long;
using ptrdiff_t = long;
using uintptr_t = unsigned long;
static_assert(sizeof(uint64_t) == 8 && sizeof(uintptr_t) == sizeof(void*));

// The type that the 64-bit atomics take.
using AtomicU64 = unsigned long long;

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <bool Condition, class IfTrue, class IfFalse>
struct ConditionalType {
    using Type = IfTrue;
};
template <class IfTrue, class IfFalse>
struct ConditionalType<false, IfTrue, IfFalse> {
    using Type = IfFalse;
};
template <bool Condition, class IfTrue, class IfFalse>
using Conditional = typename ConditionalType<Condition, IfTrue, IfFalse>::Type;

// The greatest value of an unsigned type.
template <class Unsigned>
inline constexpr Unsigned all_ones = Unsigned(~Unsigned(0));

template <class To, class From>
SHIM_FN To bit_cast(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    SHIM_MEMCPY(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

// The 32-bit words of a `T`, which must be made of whole words.
template <class T>
struct WordsOf {
    uint32_t at[sizeof(T) / 4];
};

// Returns `condition ? a : b`, and selects a struct word by word. Given two structs, the compilers would
// select between their addresses, and so keep both structs in memory instead of registers.
template <class T>
SHIM_FN T choose(bool condition, T a, T b) {
    if constexpr (__is_class(T)) {
        const auto if_true = bit_cast<WordsOf<T>>(a);
        auto chosen = bit_cast<WordsOf<T>>(b);
        for (unsigned w = 0; w < sizeof(T) / 4; ++w)
            if (condition) chosen.at[w] = if_true.at[w];
        return bit_cast<T>(chosen);
    } else {
        return condition ? a : b;
    }
}

template <class T>
SHIM_FN constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}

template <class T>
SHIM_FN constexpr T greater(T a, T b) {
    return a < b ? b : a;
}

SHIM_FN constexpr size_t divide_up(size_t dividend, size_t divisor) {
    return dividend / divisor + (dividend % divisor != 0);
}

// A mask of the lowest `count` bits, where `count` is at most 64.
SHIM_FN constexpr uint64_t low_bits(size_t count) {
    return count == 64 ? all_ones<uint64_t> : (uint64_t(1) << count) - 1;
}

// The number of bits up to and including the highest set bit. This form is for compile-time constants.
SHIM_FN constexpr unsigned constant_bit_length(uint64_t word) {
    return word == 0 ? 0 : 1 + constant_bit_length(word / 2);
}

// The run-time form of `constant_bit_length`, which takes only a few instructions.
SHIM_FN unsigned bit_length(uint32_t word) { return 32 - vendor::leading_zeros(word); }
SHIM_FN unsigned bit_length(uint64_t word) {
    return word >> 32 != 0 ? 32 + bit_length(uint32_t(word >> 32)) : bit_length(uint32_t(word));
}

// Whether bit `index` of `mask` is set.
SHIM_FN constexpr bool has_bit(uint32_t mask, unsigned index) { return (mask >> index) & 1; }

}  // namespace rocprim_shim
