// Computes: element s of the input, at each position of segment s of the output.
// Method: a `ForEach` over the output, with a search of the segments. Where an element is one word, a thread
//   takes 16 bytes at a time. Otherwise a thread takes one part (see `CopyElement`) of an element.
// Shared memory and barriers: none.
#pragma once
#include "device/block/segment_words.hpp"
#include "device/core/access.hpp"

namespace rocprim_shim {

template <class W>
struct RepeatWords {
    static constexpr unsigned width = Vector<W>::width;
    SegmentWords<W> input;
    W* output;

    __device__ void operator()(size_t vector) {
        const size_t first = vector * width;
        const auto count = unsigned(lesser<size_t>(input.segments.extent - first, width));
        Vector<W> repeated = {};
        const uint32_t inside = input.load(first, count, repeated);
        repeated.store_masked(output + first, inside);
    }
};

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
