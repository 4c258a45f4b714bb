// IEEE binary16, converted in software. Comparisons and arithmetic go through float.
#pragma once
#include <cstdint>

struct __half {
    __half() = default;
    constexpr __half(float f) : bits(narrow(__builtin_bit_cast(uint32_t, f))) {}
    constexpr operator float() const {
        const uint32_t sign = uint32_t(bits & 0x8000) << 16, rest = bits & 0x7FFF;
        if (rest < 0x400) return (sign ? -0x1p-24f : 0x1p-24f) * float(rest);  // zero or subnormal
        const uint32_t rebias = rest < 0x7C00 ? 127 - 15 : 255 - 31;
        return __builtin_bit_cast(float, sign | ((rest << 13) + (rebias << 23)));
    }

private:
    uint16_t bits;

    // x / 2^n, rounded to nearest, ties to even.
    static constexpr uint32_t shift(uint32_t x, uint32_t n) {
        return (x + (1u << (n - 1)) - 1 + (x >> n & 1)) >> n;
    }
    static constexpr uint16_t narrow(uint32_t f) {
        const uint32_t sign = f >> 16 & 0x8000, rest = f & 0x7FFFFFFF, exponent = rest >> 23;
        if (rest > 0x7F800000) return sign | 0x7E00 | (rest >> 13 & 0x3FF);  // NaN
        if (exponent > 127 + 15) return sign | 0x7C00;
        if (exponent > 127 - 15) return sign | shift(rest - ((127 - 15) << 23), 13);
        if (exponent < 127 - 25) return sign;
        return sign | shift(0x800000 | (rest & 0x7FFFFF), 126 - exponent);  // subnormal
    }
};
inline __half __float2half(float f) { return f; }
inline float __half2float(__half h) { return h; }
