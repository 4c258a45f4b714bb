// Computes: coalesced stores of the fragments that a block lists, with a thread for each digit.
// Method: a digit's fragments are consecutive in the list, so a thread's own stores would be far from those
//   of its neighbours. Each thread therefore stages a batch of its fragments in shared memory. Neighbouring
//   lanes then write one thread's batch together.
// Shared memory: a batch for each digit.
// Barriers: a warp synchronises before it reads its batches, and again after.
#pragma once

#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

template <unsigned BatchLen>
struct FragmentStage {
    static_assert(warp_lanes % BatchLen == 0);

    // An odd stride keeps the threads in different banks.
    Fragment batches[digit_count][BatchLen + 1];

    __device__ Fragment* own_batch() { return batches[threadIdx.x]; }

    // Writes the `count` fragments of this thread's batch to `list`, from the index `first` on. Every lane of
    // the warp must call it.
    __device__ void write(Fragment* list, uint32_t first, uint32_t count) const {
        const uint32_t k = lane() % BatchLen;
        vendor::sync_warp();
#pragma unroll
        for (unsigned step = 0; step < warp_lanes; step += warp_lanes / BatchLen) {
            const uint32_t owner = step + lane() / BatchLen;
            const uint32_t owner_first = shuffle(first, owner);
            if (k < shuffle(count, owner)) list[owner_first + k] = batches[warp() * warp_lanes + owner][k];
        }
        vendor::sync_warp();
    }
};

}  // namespace rocprim_shim::distribution
