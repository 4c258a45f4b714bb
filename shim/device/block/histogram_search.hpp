// Computes: the bin of a histogram that holds a given position of the sorted order. One block does the
//   search. A radix select picks each digit in this way.
// Method: each thread holds its blocked bins in registers, and a block scan gives the sum of the bins before
//   them. Each thread then tests its own bins. The one thread that has the wanted bin publishes it.
// Shared memory: what a block scan uses, and the caller's `FoundBin`.
// Barriers: `of` has those of a block scan. `find` has one after the bin is published.
#pragma once

#include "device/block/collectives.hpp"

namespace rocprim_shim {

// One bin of a scanned histogram. A `Count` is a number, or a struct of numbers that has `+` and `-`.
template <class Count>
struct FoundBin {
    uint32_t index;
    // The sum of the bins before this one.
    Count before;
    Count count;

    // Whether the element at this sorted position is in the bin.
    __device__ bool holds(Count position) const { return position - before < count; }
};

// A histogram and its prefix sums, held in the registers of a block. Every thread of the block must
// make each call.
template <unsigned Threads, unsigned Bins, class Count>
struct ScannedHistogram {
    static constexpr unsigned items = Bins / Threads;
    static_assert(Bins % Threads == 0);

    // This thread's bins, and the sum of the bins before them.
    Count counts[items];
    Count before;

    // The index of this thread's first bin.
    __device__ static unsigned first_bin() { return threadIdx.x * items; }

    // `count_of(bin)` reads a bin. `start` is added to every sum.
    template <class CountOf>
    __device__ static ScannedHistogram of(CountOf count_of, Count start) {
        ScannedHistogram scanned;
        Count sum = {};
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            scanned.counts[k] = count_of(first_bin() + k);
            sum = sum + scanned.counts[k];
        }
        scanned.before = start + block_exclusive_sum<Threads>(sum);
        return scanned;
    }

    // Calls `visit(bin)` with the `FoundBin` of each of this thread's bins.
    template <class Visit>
    __device__ void for_each_own_bin(Visit visit) const {
        Count earlier = before;
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            visit(FoundBin<Count>{first_bin() + k, earlier, counts[k]});
            earlier = earlier + counts[k];
        }
    }

    // Returns to every thread the one bin for which `is_wanted(bin)` is true. `published` must be in shared
    // memory, and there must have been a barrier since it was last read.
    template <class IsWanted>
    __device__ FoundBin<Count> find(FoundBin<Count>& published, IsWanted is_wanted) const {
        for_each_own_bin([&](const FoundBin<Count>& bin) {
            if (is_wanted(bin)) published = bin;
        });
        __syncthreads();
        return published;
    }
};

}  // namespace rocprim_shim
