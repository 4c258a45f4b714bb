// What the kernels of a top-k read and write.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

template <class Code>
struct TopInput {
    Segments segments;
    LoadWord keys;
    KeyOrder<Code> order;
};

// The results are the keys at the sorted positions `first..k` of each segment. If a segment may be shorter
// than k, only insertion.hpp, block_select.hpp or a full sort takes the job. Those paths leave a short
// segment's missing results unwritten.
struct TopOutput {
    size_t first;
    size_t k;
    StoreWord keys;
    StoreWord indices;

    SHIM_FN size_t per_segment() const { return k - first; }

    // Writes a result, given its key's index in the segment. It reads the key again, since a rank has lost
    // the sign of a zero and any bits outside the bit range.
    template <class Code>
    __device__ void write(size_t to, const TopInput<Code>& input, size_t segment, size_t index) const {
        keys(to, input.keys(input.segments.begin(segment) + index));
        indices(to, index);
    }

    // The same, given the key's rank too. Most keys then need no second read.
    template <class Code>
    __device__ void write(size_t to, const TopInput<Code>& input, size_t segment, size_t index,
                          Code rank) const {
        if (!input.order.determines_key(rank)) return write(to, input, segment, index);
        keys(to, input.order.decode(rank));
        indices(to, index);
    }
};

}  // namespace rocprim_shim
