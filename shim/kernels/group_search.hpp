// A search in which the lanes of a group share the work, so that it takes a few loads rather than dozens.
#pragma once
#include "block.hpp"
#include "kernel.hpp"

namespace rocprim_shim::kernels {

// The first of `count` rising numbers that is at least `position`; or `count`. Every thread of the block must
// call it with the same arguments.
__device__ inline uint32_t group_first_reaching(const uint32_t* ends, uint32_t count, size_t position) {
    // The answer is within `low..=high`, and each lane looks at the last of its part of the rest.
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t part = (high - low + group_lanes - 1) / group_lanes,
                       last = low + (lane() + 1) * part - 1;
        low += __popc(vendor::ballot(last < high && ends[last] < position)) * part;
        high = lesser(high, low + part - 1);
    }
    return low;
}

}  // namespace rocprim_shim::kernels
