// For `Map`: each element's index in its segment, which is the value that an argsort carries.
#pragma once
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct LoadIndexInSegment {
    // An element in a gap gets a meaningless index. One after the last of some offsets keeps its own.
    Segments segments;
    // The last one that this thread saw.
    size_t segment = 0;

    __device__ uint64_t operator()(size_t i) {
        if (segments.are_rows()) return segments.count == 1 ? i : i % segments.stride;
        segment = segments.first_ending_after(i, segment);
        return segment == segments.count ? i : i - segments.begin(segment);
    }
};

// Turns indices that count from the start of the array into ones that count from that of their segment.
struct LoadOrderInSegment {
    const uint32_t* order;
    LoadIndexInSegment index_in_segment;

    __device__ uint64_t operator()(size_t i) {
        const size_t segment_begin = i - index_in_segment(i);
        return order[i] - segment_begin;
    }
};

}  // namespace rocprim_shim
