// Computes: the splitters of the distribution sort's first level, for keys that do not suit cells.
// Method: a sampled key's place is the number of sampled keys that come before it. Each warp counts for a few
//   keys. That is far more work than a sort, but the whole GPU shares it, and it needs no launch of its own.
//
//   A key that would be several splitters is only the first of them. The others are the next greater rank, so
//   that a frequent key gets a digit to itself.
// Shared memory and barriers: none.
#pragma once
#include "device/core/search.hpp"
#include "device/sort/distribution/digits.hpp"

namespace rocprim_shim::distribution {

// The first keys of the sample.
template <class Code>
struct SampledRanks {
    Code* ranks;
    // A power of two, and at least `digit_count`.
    uint32_t len;

    // Every thread of the grid must call it.
    __device__ void find_splitters(Splitters<Code>& splitters) const {
        constexpr unsigned items = tuning::distribution_ranked_per_warp;
#pragma unroll 1
        for (uint32_t first = (blockIdx.x * block_warps + warp()) * items; first < len;
             first += gridDim.x * block_warps * items) {
            Code own[items];
            Counts counts[items] = {};
#pragma unroll
            for (unsigned k = 0; k < items; ++k) own[k] = ranks[first + k];
#pragma unroll 8
            for (uint32_t index = lane(); index < len; index += warp_lanes) {
                const Code other = ranks[index];
#pragma unroll
                for (unsigned k = 0; k < items; ++k) {
                    counts[k].less += other < own[k];
                    counts[k].earlier_ties += other == own[k] && index < first + k;
                }
            }
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const Counts all = {warp_reduce(counts[k].less, warp_lanes, Add{}),
                                    warp_reduce(counts[k].earlier_ties, warp_lanes, Add{})};
                if (lane() == 0) keep_if_splitter(own[k], all, splitters);
            }
        }
    }

private:
    struct Counts {
        uint32_t less;
        uint32_t earlier_ties;
    };

    __device__ void keep_if_splitter(Code rank, Counts before, Splitters<Code>& splitters) const {
        const uint32_t step = len / digit_count;
        const uint32_t place = before.less + before.earlier_ties;
        if (place % step != 0) return;
        const bool is_repeated = before.earlier_ties >= step && rank != all_ones<Code>;
        splitters.tree[tree_node_of(place / step, digit_count)] = rank + is_repeated;
    }
};

}  // namespace rocprim_shim::distribution
