// Computes: for each bin, the sum of its `float`s, in a way that does not depend on the order of operations.
// Method: a superaccumulator. The exponents of a `float` are cut into bands, and a bin has a 64-bit integer
//   cell for each band. `FoldByAtomics` adds each significand to its band's cell, shifted by the exponent's
//   place in the band. Those sums are exact. A last cell counts the infinities of each sign. A `ForEach` then
//   adds a bin's cells as `double`s.
// Shared memory and barriers: those of by_atomics.hpp.
#pragma once
#include "device/fold/by_atomics.hpp"

namespace rocprim_shim {

// The cells of one band are contiguous, so the usual input touches only a few stretches of the cells.
struct CellsOfBands {
    using Total = AtomicU64;
    static constexpr unsigned fraction_bits = 23;
    static constexpr uint32_t exponents = 256;
    // What each infinity adds to the last cell. A NaN counts as both.
    static constexpr Total plus_infinity = 1;
    static constexpr Total minus_infinity = Total(1) << 32;
    uint32_t bin_count;
    // A band has 2 to this power exponents.
    unsigned band_bits;

    // The widest bands whose cells cannot overflow. A shifted significand has at most 39 bits in a band of 16
    // exponents, and 31 bits in a band of 8.
    SHIM_FN static CellsOfBands of(uint32_t bin_count, uint32_t len) {
        return {bin_count, len < 1u << 24 ? 4u : 3u};
    }

    SHIM_FN uint32_t bands() const { return exponents >> band_bits; }
    SHIM_FN size_t count() const { return size_t(bands() + 1) * bin_count; }

    __device__ Deposit<Total> deposit(uint32_t bin, float value) const {
        const auto bits = bit_cast<uint32_t>(value);
        const bool is_negative = bits >> 31;
        const uint32_t exponent = (bits >> fraction_bits) % exponents;
        const uint32_t fraction = bits % (1u << fraction_bits);
        if (exponent == exponents - 1) {
            const Total infinity = is_negative ? minus_infinity : plus_infinity;
            return {bands() * bin_count + bin, fraction == 0 ? infinity : plus_infinity + minus_infinity};
        }
        // A subnormal has the scale of the exponent 1, and no hidden bit.
        const uint32_t scale = greater(exponent, 1u) - 1;
        const uint32_t significand = fraction | uint32_t(exponent != 0) << fraction_bits;
        const Total magnitude = Total(significand) << (scale % (1u << band_bits));
        return {(scale >> band_bits) * bin_count + bin, is_negative ? -magnitude : magnitude};
    }

    __device__ float total_of(const Total* totals, size_t bin) const {
        const auto band_ratio = double(1u << (1u << band_bits));
        double unit = 0x1p-149;
        double sum = 0;
#pragma unroll 4
        for (uint32_t band = 0; band < bands(); ++band) {
            sum += unit * double(int64_t(totals[band * bin_count + bin]));
            unit *= band_ratio;
        }
        const Total infinities = totals[bands() * bin_count + bin];
        const auto infinity = bit_cast<float>((exponents - 1) << fraction_bits);
        if (infinities % minus_infinity != 0) sum += infinity;
        if (infinities >= minus_infinity) sum -= infinity;
        return float(sum);
    }
};

}  // namespace rocprim_shim
