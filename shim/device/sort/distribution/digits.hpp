// How the distribution sort finds a key's digit. A greater rank never has a smaller digit.
//
// A digit is not a fixed range of bits. The digits divide the bucket's own range of ranks evenly, so unused
// bits cost nothing. At the first level the digits divide a sample of the keys evenly instead, so that the
// parts come out about equally long however the keys are distributed.
#pragma once
#include "device/block/collectives.hpp"
#include "device/sort/distribution/tuning.hpp"

namespace rocprim_shim::distribution {

constexpr unsigned digit_bits = 8;
constexpr unsigned digit_count = 1 << digit_bits;

// The least and the greatest of some ranks. It has no constructor, so that it can be in shared memory.
template <class Code>
struct Extent {
    Code least;
    Code greatest;

    __device__ static Extent empty() { return {all_ones<Code>, 0}; }
    __device__ Extent joined(const Extent& other) const {
        return {lesser(least, other.least), greater(greatest, other.greatest)};
    }
    __device__ void add(Code rank) { *this = joined({rank, rank}); }
    __device__ Code clamp(Code rank) const { return lesser(greater(rank, least), greatest); }
    __device__ bool is_one_rank() const { return least == greatest; }

    // Joins the extents of all the lanes. Every lane of the wave must call it.
    __device__ Extent of_wave() const { return wave_reduce(*this, Join{}); }

    // Joins the extents of all the block's threads. It has the barriers of `block_reduce`.
    template <unsigned Threads>
    __device__ Extent of_block() const {
        return block_reduce<Threads>(*this, Join{});
    }

private:
    struct Join {
        __device__ Extent operator()(const Extent& a, const Extent& b) const { return a.joined(b); }
    };
};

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

// How the first level finds its digits. It may use fewer than `digit_count`, so that the leaves come
// out fuller.
template <class Code>
struct FirstDigits {
    SampleRange<Code> range;
    // If not 0, the keys fill their type's whole range evenly, as hashes do. This is then the number of
    // digits, and the cells are not needed.
    uint32_t uniform_digits;

    __device__ uint32_t of_uniform(Code rank) const {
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
    Cell cells[cell_count];

    __device__ uint32_t digit_of(Code rank) const {
        return digits.uniform_digits != 0 ? digits.of_uniform(rank) : digits.by_cells(cells, rank);
    }
};

}  // namespace rocprim_shim::distribution
