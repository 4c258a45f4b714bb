// Load functors for `Map` that give indices within a segment. An argsort carries these indices as its values.
#pragma once
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct LoadIndexInSegment {
    // An element in a gap gets a meaningless index. If the segments have offsets, an element after the last
    // segment gets its index in the array.
    Segments segments;
    // The last segment that this thread saw, where its next search starts.
    size_t segment = 0;

    __device__ uint64_t operator()(size_t i) {
        if (segments.are_rows()) return segments.count == 1 ? i : i % segments.stride;
        segment = segments.first_ending_after(i, segment);
        return segment == segments.count ? i : i - segments.begin(segment);
    }
};

// Turns indices that count from the start of the array into indices that count from the start of
// their segment.
struct LoadOrderInSegment {
    const uint32_t* order;
    LoadIndexInSegment index_in_segment;

    __device__ uint64_t operator()(size_t i) {
        const size_t segment_begin = i - index_in_segment(i);
        return order[i] - segment_begin;
    }
};

}  // namespace rocprim_shim
