// Computes: by one block of `Threads` threads, a range of candidates that holds the one at a wanted sorted
//   position, and few others.
// Method: a radix select. A candidate is taken as one number, its rank above its position. Each pass counts
//   the next digit of the candidates in the range, and narrows the range to the digit that has the wanted
//   one.
// Shared memory: the caller's counter for each digit, which is free; and the digit that was found.
// Barriers: in each pass, after the counters are cleared, after they are filled, those of a block scan, and
//   after the digit is found.
#pragma once
#include "device/top/candidates.hpp"

namespace rocprim_shim {

// The candidates `low..=high`.
template <class Code>
struct CandidateRange {
    Candidate<Code> low;
    Candidate<Code> high;
    // How many are before it, and within it.
    uint32_t before;
    uint32_t count;

    __device__ bool holds(Candidate<Code> node) const { return !(node < low) && !(high < node); }
};

// `for_each_node(function)` calls `function(node)` for this thread's share of `count` candidates, whose ranks
// and positions have the given numbers of bits. It stops once `is_narrow_enough(range)`, or the range is one
// candidate. Every thread of the block must call it.
template <unsigned Threads, unsigned DigitBits, class Code, class ForEachNode, class IsNarrowEnough>
__device__ CandidateRange<Code> block_radix_select(ForEachNode for_each_node, uint32_t count,
                                                   unsigned rank_bits, unsigned position_bits,
                                                   uint32_t wanted, IsNarrowEnough is_narrow_enough,
                                                   uint32_t* counters) {
    constexpr unsigned items = (1 << DigitBits) / Threads;
    struct Found {
        uint32_t digit;
        uint32_t before;
        uint32_t count;
    };
    __shared__ Found found;
    uint32_t* const blocked = counters + threadIdx.x * items;
    CandidateRange<Code> range = {
        {0, 0}, {uint32_t(low_bits(position_bits)), Code(low_bits(rank_bits))}, 0, count};

#pragma unroll 1
    while (range.count > 1 && !is_narrow_enough(range)) {
        // The two widths are now the bits that are still open.
        const bool is_in_rank = rank_bits > 0;
        const unsigned open_bits = is_in_rank ? rank_bits : position_bits;
        const unsigned shift = open_bits - lesser(open_bits, DigitBits);
        const auto mask = uint32_t(low_bits(open_bits - shift));
#pragma unroll
        for (unsigned k = 0; k < items; ++k) blocked[k] = 0;
        __syncthreads();
        for_each_node([&](Candidate<Code> node) {
            const uint32_t digits = is_in_rank ? uint32_t(node.rank >> shift) : node.position >> shift;
            if (range.holds(node)) atomicAdd(&counters[digits & mask], 1u);
        });
        __syncthreads();

        scan_counters<Threads, 1 << DigitBits>(counters, range.before,
                                               [&](uint32_t digit, uint32_t before, uint32_t digit_count) {
                                                   if (before <= wanted && wanted - before < digit_count)
                                                       found = {digit, before, digit_count};
                                               });
        __syncthreads();

        range.before = found.before;
        range.count = found.count;
        if (is_in_rank) {
            range.low.rank |= Code(found.digit) << shift;
            range.high.rank = range.low.rank | Code(low_bits(shift));
            rank_bits = shift;
        } else {
            range.low.position |= found.digit << shift;
            range.high.position = range.low.position | uint32_t(low_bits(shift));
            position_bits = shift;
        }
    }
    return range;
}

}  // namespace rocprim_shim
