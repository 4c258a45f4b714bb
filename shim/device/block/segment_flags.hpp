// Where a thread's blocked items lie among the segments.
#pragma once
#include "device/core/segments.hpp"

namespace rocprim_shim {

// Two masks, in which bit k describes the thread's item k.
struct SegmentFlags {
    // Whether the item is the first element of a segment.
    unsigned heads;
    // Whether the item is in a segment, and not in a gap.
    unsigned inside;

    // Finds the flags of the elements `first..end`, which must be fewer than 32 and within the segments'
    // extent. `segment` is the last segment that this thread saw, and the search advances it.
    __device__ static SegmentFlags find(const Segments& segments, size_t first, size_t end, size_t& segment) {
        SegmentFlags flags = {};
        size_t next = first;
        while (next < end) {
            segment = segments.first_ending_after(next, segment);
            const size_t segment_begin = segments.begin(segment);
            if (segment_begin >= end) break;
            const size_t overlap_end = lesser(segments.end(segment), end);
            const unsigned first_item = unsigned(greater(segment_begin, next) - first);
            const unsigned end_item = unsigned(overlap_end - first);
            if (segment_begin >= next) flags.heads |= 1u << first_item;
            flags.inside |= (1u << end_item) - (1u << first_item);
            next = overlap_end;
        }
        return flags;
    }
};

}  // namespace rocprim_shim
