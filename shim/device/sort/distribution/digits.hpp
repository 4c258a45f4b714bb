// How the distribution sort finds a key's digit. A greater rank never has a smaller digit.
//
// A digit is not a fixed range of bits. The digits divide the bucket's own range of ranks evenly, so unused
// bits cost nothing. At the first level the digits divide a sample of the keys evenly instead, so that the
// parts come out about equally long however the keys are distributed. There are three ways to do that, of
// which the quickest that suits the sample is used: by the key's top bits, by cells, or by splitters.
#pragma once
#include "device/block/extent.hpp"
#include "device/sort/digit_order.hpp"
#include "device/sort/distribution/tuning.hpp"

namespace rocprim_shim::distribution {

// Stretches the ranks `least..=greatest` over most of a word's range, in order and one to one. The top bits
// of the result then say how far a rank lies between the two ends.
//
// If the ends are less than 2^k apart, ranks whose results share the top 8 bits are less than 2^(k -
// 8) apart.
template <class Code>
struct Spread {
    static constexpr unsigned bits = 8 * sizeof(Code);
    Code least;
    Code scale;

    SHIM_FN static Spread of(Code least, Code greatest) {
        return {least, Code(all_ones<Code> / greater<Code>(greatest - least, 1))};
    }

    __device__ Code operator()(Code rank) const { return (rank - least) * scale; }
    __device__ uint32_t top_bits(Code rank, unsigned count) const {
        return uint32_t((*this)(rank) >> (bits - count));
    }
};

// The range of ranks that a sample spans, with the empty gap around zero cut out. For floats that gap is most
// of the ranks, since it has all the tiny exponents. Ranks outside the range are clamped, so `top_bits` takes
// any rank, and never falls as the rank rises.
template <class Code>
struct SampleRange {
    Extent<Code> before_gap;
    Extent<Code> after_gap;
    Spread<Code> spread;

    __device__ static SampleRange of(Extent<Code> before_gap, Extent<Code> after_gap) {
        const Code gap = after_gap.least - before_gap.greatest;
        return {before_gap, after_gap, Spread<Code>::of(before_gap.least, after_gap.greatest - gap)};
    }

    __device__ uint32_t top_bits(Code rank, unsigned count) const {
        return spread.top_bits(before_gap.clamp(rank) + (after_gap.clamp(rank) - after_gap.least), count);
    }
};

// A `SampleRange` is cut into equal cells. The sample's cumulative distribution is taken to be linear within
// each cell.
constexpr unsigned cell_bits = tuning::distribution_cell_bits;
constexpr unsigned cell_count = 1 << cell_bits;

// The share of the sample that lies before a cell, and the share that lies in the cell, in units of 2^-16.
// Their sum is below 2^16.
struct Cell {
    static constexpr unsigned share_bits = 16;
    static_assert(cell_bits + share_bits <= 32);
    // The high half is the share before the cell, and the low half the share in the cell.
    uint32_t shares;

    __device__ static Cell of(uint32_t share_before, uint32_t share) {
        return {share_before << share_bits | share};
    }

    // A cell is divided into 2^16 equal steps. This gives the share of the sample up to the end of step
    // `part_of_cell`, in units of 2^-32. It equals `(share_before << 16) + (part_of_cell + 1) * share`.
    __device__ uint32_t quantile(uint16_t part_of_cell) const {
        return shares + uint32_t(part_of_cell) * uint16_t(shares);
    }
};

// The digit at every level but the first. `spread` is that of a range that holds all the bucket's keys.
template <class Code>
__device__ uint32_t range_digit(const Spread<Code>& spread, Code rank) {
    return spread.top_bits(rank, digit_bits);
}

// Ranks from the sorted sample that cut it into equal parts. Digit d has the ranks from splitter d up to the
// next splitter. There is no splitter 0. `tree_node_of` gives each one's place in the tree.
template <class Code>
struct Splitters {
    Code tree[digit_count];

    __device__ uint32_t digit_of(Code rank) const {
        uint32_t node = 1;
#pragma unroll
        for (unsigned level = 0; level < digit_bits; ++level) node = 2 * node + (rank >= tree[node]);
        return node - digit_count;
    }
};

// The table in which the first level looks up its digits.
template <class Code>
union DigitTable {
    Cell cells[cell_count];
    Splitters<Code> splitters;

    // Every thread of the block must call it, and a barrier must follow.
    template <unsigned Threads>
    __device__ void copy(const DigitTable& other) {
        static_assert(cell_count % Threads == 0 && sizeof cells >= sizeof splitters);
#pragma unroll
        for (unsigned first = 0; first < cell_count; first += Threads)
            cells[first + threadIdx.x] = other.cells[first + threadIdx.x];
    }
};

enum class DigitsBy : uint32_t {
    // The keys fill their type's whole range evenly, as hashes do.
    TopBits,
    // The keys are spread smoothly, as normally distributed floats are.
    Cells,
    // Many different keys may share a cell, as under a power law.
    Splitters
};

// How the first level finds its digits. It may use fewer than `digit_count`, so that the leaves come out
// fuller.
template <class Code>
struct FirstDigits {
    SampleRange<Code> range;
    DigitsBy method;
    // The number of digits, for `TopBits`.
    uint32_t uniform_digits;

    // Calls `use` with a function from a rank to its digit, and returns what `use` returns.
    template <class Use>
    __device__ auto with_function(const DigitTable<Code>& table, Use use) const {
        if (method == DigitsBy::TopBits) return use([&](Code rank) { return by_top_bits(rank); });
        if (method == DigitsBy::Cells) return use([&](Code rank) { return by_cells(table.cells, rank); });
        return use([&](Code rank) { return table.splitters.digit_of(rank); });
    }

private:
    __device__ uint32_t by_top_bits(Code rank) const {
        constexpr unsigned place_bits = 16;
        return (uint32_t(rank >> (8 * sizeof(Code) - place_bits)) * uniform_digits) >> place_bits;
    }

    __device__ uint32_t by_cells(const Cell* cells, Code rank) const {
        const uint32_t place = range.top_bits(rank, cell_bits + Cell::share_bits);
        return cells[place >> Cell::share_bits].quantile(uint16_t(place)) >> (32 - digit_bits);
    }
};

// What the sampling kernels of start.hpp leave in global memory for the first level.
template <class Code>
struct Sample {
    FirstDigits<Code> digits;
    // The number of sampled keys in each cell. The counts must start at 0.
    uint32_t counts[cell_count];
    DigitTable<Code> table;
};

}  // namespace rocprim_shim::distribution
