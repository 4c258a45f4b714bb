// Computes: the rank at which each of some bins of equal width starts. rocprim/src/histogram/even.rs has the
//   same rule for the CPU.
// Method: a `ForEach` over the bins. Bin j of n starts at the least x for which n x >= (n - j) low + j high.
//   For floats, a galloping search from an estimate finds that x, and tests the inequality in exact
//   arithmetic.
// Shared memory and barriers: none.
#pragma once
#include "device/block/floats.hpp"

namespace rocprim_shim {

// The number `(high * 2^64 + low) * 2^exponent`, in two's complement.
struct ExactTerm {
    uint64_t low;
    uint64_t high;
    int64_t exponent;

    // `x` is finite, and the weight's magnitude is at most 2^28. Every exponent has the same bias.
    __device__ static ExactTerm product(int32_t weight, double x) {
        constexpr unsigned fraction = fraction_bits<double>;
        const uint64_t bits = bit_cast<uint64_t>(x);
        const uint64_t field = (bits & low_bits(63)) >> fraction;
        const uint64_t significand = (bits & low_bits(fraction)) | uint64_t(field != 0) << fraction;
        const uint64_t factor = weight < 0 ? -weight : weight;
        const uint64_t upper = (significand >> 32) * factor + ((uint32_t(significand) * factor) >> 32);
        const ExactTerm magnitude = {significand * factor, upper >> 32, int64_t(greater<uint64_t>(field, 1))};
        return choose((weight < 0) != (x < 0), magnitude.negated(), magnitude);
    }

    __device__ bool is_negative() const { return int64_t(high) < 0; }
    __device__ ExactTerm negated() const { return {0 - low, ~high + (low == 0), exponent}; }

    // Adds a product whose exponent is not greater. Each product is below 2^81, so products cannot change the
    // sign of a sum that has reached 2^83. Such a sum is kept as it is.
    __device__ ExactTerm plus(ExactTerm term) const {
        constexpr int64_t decisive_bits = 83;
        const ExactTerm magnitude = choose(is_negative(), negated(), *this);
        const unsigned bits =
            magnitude.high != 0 ? 64 + bit_length(magnitude.high) : bit_length(magnitude.low);
        if (bits == 0) return term;
        const int64_t shift = exponent - term.exponent;
        if (bits + shift > decisive_bits) return *this;
        const uint64_t shifted_low = shift < 64 ? low << shift : 0;
        const uint64_t shifted_high =
            shift < 64 ? high << shift | (low >> 1) >> (63 - shift) : low << (shift - 64);
        const uint64_t sum_low = shifted_low + term.low;
        return {sum_low, shifted_high + term.high + (sum_low < term.low), term.exponent};
    }

    // Puts the term with the greater exponent in `a`.
    __device__ static void order(ExactTerm& a, ExactTerm& b) {
        const bool swaps = a.exponent < b.exponent;
        const ExactTerm first = choose(swaps, b, a);
        b = choose(swaps, a, b);
        a = first;
    }
};

struct StartOfEvenBin {
    KeyOrder<uint64_t> order;
    FloatType floats;
    // The ranks of the two ends of the range, and whether the range includes its upper end.
    uint64_t low;
    uint64_t high;
    bool is_closed;
    // At most 2^28.
    uint32_t count;
    uint64_t* starts;

    __device__ void operator()(size_t bin) const {
        starts[bin] = order.is_float() ? start_among_floats(int32_t(bin)) : start_among_integers(bin);
    }

    // A bin that can hold no value starts at `high`.
    __device__ uint64_t start_among_integers(uint64_t bin) const {
        const uint64_t span = high - low;
        // The width is `span + is_closed`, which may not fit a word.
        const uint64_t whole = span / count * bin;
        const uint64_t rest = divide_up((span % count + is_closed) * bin, count);
        return low + whole + lesser(rest, span - whole);
    }

    __device__ double value_at(uint64_t rank) const { return floats.value_of(order.decode(rank)); }

    __device__ bool reaches(uint64_t rank, int32_t bin) const {
        ExactTerm a = ExactTerm::product(int32_t(count), value_at(rank));
        ExactTerm b = ExactTerm::product(bin - int32_t(count), value_at(low));
        ExactTerm c = ExactTerm::product(-bin, value_at(high));
        ExactTerm::order(a, b);
        ExactTerm::order(b, c);
        ExactTerm::order(a, b);
        return !a.plus(b).plus(c).is_negative();
    }

    __device__ uint64_t start_among_floats(int32_t bin) const {
        const double share = double(bin) / count;
        uint64_t probe = order.rank(floats.nearest(value_at(low) * (1 - share) + value_at(high) * share));
        // The answer is within `first..=last`.
        uint64_t first = low;
        uint64_t last = high;
#pragma unroll 1
        for (uint64_t step = 1; first < last; step = greater(step, 2 * step)) {
            if (probe < first || probe >= last) probe = first + (last - first) / 2;
            if (reaches(probe, bin)) {
                last = probe;
                probe -= lesser(step, probe);
            } else {
                first = probe + 1;
                probe += lesser(step, ~probe);
            }
        }
        return first;
    }
};

}  // namespace rocprim_shim
