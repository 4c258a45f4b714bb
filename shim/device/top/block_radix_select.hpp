// Computes: by one block of `Threads` threads, a range of candidates that holds the candidate at a wanted
//   sorted position, and few other candidates.
// Method: a radix select. A candidate is treated as one number, with its rank in the high bits and its
//   position in the low bits. Each pass makes a histogram of the next digit of the candidates in the range.
//   It then narrows the range to the digit of the wanted candidate.
// Shared memory: the caller's counter for each digit, which the select overwrites; and the digit that was
//   found.
// Barriers: in each pass, one after the counters are cleared, one after they are filled, those of a block
//   scan, and one after the digit is found.
#pragma once
#include "device/block/candidates.hpp"
#include "device/block/histogram_search.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

// The candidates `low..=high`.
template <class Code>
struct CandidateRange {
    Candidate<Code> low;
    Candidate<Code> high;
    // The number of candidates before the range, and the number within the range.
    uint32_t before;
    uint32_t count;

    __device__ bool holds(Candidate<Code> node) const { return !(node < low) && !(high < node); }
};

// `for_each_node(function)` calls `function(node)` for this thread's share of the `count` candidates.
// Their ranks have `rank_bits` bits, and their positions have `position_bits`. The select stops once
// `is_narrow_enough(range)` holds, or the range has only one candidate. Every thread of the block must
// call it.
template <unsigned Threads, unsigned DigitBits, class Code, class ForEachNode, class IsNarrowEnough>
__device__ CandidateRange<Code> block_radix_select(ForEachNode for_each_node, uint32_t count,
                                                   unsigned rank_bits, unsigned position_bits,
                                                   uint32_t wanted, IsNarrowEnough is_narrow_enough,
                                                   uint32_t* counters) {
    using Digits = ScannedHistogram<Threads, 1 << DigitBits, uint32_t>;
    __shared__ FoundBin<uint32_t> published;

    CandidateRange<Code> range = {
        {0, 0}, {uint32_t(low_bits(position_bits)), Code(low_bits(rank_bits))}, 0, count};

#pragma unroll 1
    while (range.count > 1 && !is_narrow_enough(range)) {
        // From here on, `rank_bits` and `position_bits` count the low bits that no pass has decided yet.
        const bool is_in_rank = rank_bits > 0;
        const unsigned open_bits = is_in_rank ? rank_bits : position_bits;
        const unsigned shift = open_bits - lesser(open_bits, DigitBits);
        const auto mask = uint32_t(low_bits(open_bits - shift));
#pragma unroll
        for (unsigned k = 0; k < Digits::items; ++k) counters[Digits::first_bin() + k] = 0;
        __syncthreads();
        for_each_node([&](Candidate<Code> node) {
            const uint32_t digits = is_in_rank ? uint32_t(node.rank >> shift) : node.position >> shift;
            if (range.holds(node)) atomicAdd(&counters[digits & mask], 1u);
        });
        __syncthreads();

        const Digits digits = Digits::of([&](unsigned digit) { return counters[digit]; }, range.before);
        const FoundBin<uint32_t> found =
            digits.find(published, [&](const FoundBin<uint32_t>& digit) { return digit.holds(wanted); });

        range.before = found.before;
        range.count = found.count;
        if (is_in_rank) {
            range.low.rank |= Code(found.index) << shift;
            range.high.rank = range.low.rank | Code(low_bits(shift));
            rank_bits = shift;
        } else {
            range.low.position |= found.index << shift;
            range.high.position = range.low.position | uint32_t(low_bits(shift));
            position_bits = shift;
        }
    }
    return range;
}

}  // namespace rocprim_shim
