// For `Map`: each element's index in its segment, which is the value that an argsort carries.
#pragma once
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct LoadIndexInSegment {
    // An element in a gap gets a meaningless index. None is past the last segment.
    Segments segments;
    // The last one that this thread saw.
    size_t segment = 0;

    __device__ uint64_t operator()(size_t i) {
        if (segments.are_rows()) return segments.count == 1 ? i : i % segments.stride;
        segment = segments.first_ending_after(i, segment);
        return i - segments.begin(segment);
    }
};

}  // namespace rocprim_shim
