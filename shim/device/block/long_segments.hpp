// Computes: a list of the segments that are longer than a limit, for a host that does not know which they
//   are. The order of the list is not deterministic.
// Method: a `ForEach` over the segments, with an atomic counter.
// Shared memory and barriers: none.
#pragma once
#include "device/block/segment_plan.hpp"

namespace rocprim_shim {

// A listed segment has the entry of its first tile in a segment plan. An unused entry has every bit set.
struct LongSegments {
    PlanEntry* entries;
    // The most segments that can be long. One more entry follows, which is always unused.
    size_t room;

    __device__ bool is_used(size_t index) const { return entries[index].long_entry.tile_in_segment == 0; }
    __device__ size_t segment(size_t index) const { return entries[index].long_entry.segment; }
};

struct ListLongSegment {
    Segments segments;
    size_t longest_short;
    // Every entry must be unused at the launch.
    LongSegments list;

    __device__ void operator()(size_t segment) const {
        if (segments.length(segment) <= longest_short) return;
        // The last entry's number counts up from all ones.
        const uint32_t index = atomicAdd(&list.entries[list.room].long_entry.segment, 1u) + 1;
        list.entries[index].long_entry = {uint32_t(segment), 0};
    }
};

}  // namespace rocprim_shim
