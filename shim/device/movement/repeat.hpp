// Computes: element s of the input, at each position of segment s of the output.
// Method: a `ForEach` over the parts (see `CopyElement`) of the output's elements, with a search of the
//   segments.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct Repeat {
    Segments segments;
    CopyElement copy;
    // The last segment that this thread saw. The next search starts there.
    size_t segment = 0;

    __device__ void operator()(size_t i) {
        const size_t position = copy.element_of(i);
        segment = segments.seek(position, segment);
        const bool is_inside = segment < segments.count && segments.begin(segment) <= position;
        if (is_inside) copy.copy_part(position, segment, copy.part_of(i));
    }
};

}  // namespace rocprim_shim
