// Computes: the results of a top-k, from keys that have been sorted with their positions.
// Method: `ForEach` result, a copy.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct TakeSorted {
    Segments segments;
    // Each segment gives `count` results, from its sorted position `first`.
    size_t first;
    size_t count;
    CopyElement copy_key;
    // Where each sorted key was in the whole input.
    LoadWord input_position;
    StoreWord store_index;

    __device__ void operator()(size_t result) const {
        const size_t segment_begin = segments.begin(result / count);
        const size_t from = segment_begin + first + result % count;
        copy_key(result, from);
        store_index(result, input_position(from) - segment_begin);
    }
};

}  // namespace rocprim_shim
