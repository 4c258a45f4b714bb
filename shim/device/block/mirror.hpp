// Computes: the offsets of the segments for a reversed scan, in which positions count back from the end of
//   the last segment.
// Method: a `ForEach` over the segments. One extra index writes the empty segment that follows the last.
// Shared memory and barriers: none.
#pragma once
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct MirrorSegment {
    Segments segments;
    uint32_t* begins;
    uint32_t* ends;

    __device__ void operator()(size_t i) const {
        const size_t count = segments.true_count();
        if (i > count) return;
        begins[i] = uint32_t(segments.extent - (i == count ? 0 : segments.end(count - 1 - i)));
        ends[i] = uint32_t(segments.extent - (i == count ? 0 : segments.begin(count - 1 - i)));
    }
};

}  // namespace rocprim_shim
