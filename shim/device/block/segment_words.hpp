// Spreading a word for each segment over the segment's elements, 16 bytes at a time.
#pragma once
#include "device/core/segments.hpp"
#include "device/core/vectors.hpp"

namespace rocprim_shim {

// A thread must ask for its vectors in rising order.
template <class W>
struct SegmentWords {
    // A word for each segment.
    const W* words;
    Segments segments;
    // The last segment that this thread saw. The next search starts there.
    size_t segment = 0;

    // Sets word j of `spread`, which must be zeros, to the word of the segment of element `first + j`, for j
    // below `count`. Returns a mask of the elements that are in a segment.
    __device__ uint32_t load(size_t first, unsigned count, Vector<W>& spread) {
        uint32_t inside = 0;
#pragma unroll 1
        for (unsigned j = 0; j < count;) {
            // The next element's segment is near, so only the first search needs a division.
            segment =
                j == 0 ? segments.seek(first, segment) : segments.first_ending_after(first + j, segment + 1);
            if (segment == segments.count) break;
            const auto begin =
                unsigned(lesser<size_t>(greater(segments.begin(segment), first) - first, count));
            const auto end = unsigned(lesser<size_t>(segments.end(segment) - first, count));
            spread.invert_range(begin, end, words[segment]);
            inside |= (1u << end) - (1u << begin);
            j = end;
        }
        return inside;
    }
};

}  // namespace rocprim_shim
