// Computes: the results of a top-k, from keys that have been sorted with their indices.
// Method: a `ForEach` over the results, which copies each key and its index.
// Shared memory and barriers: none.
#pragma once
#include "device/top/results.hpp"

namespace rocprim_shim {

struct TakeSorted {
    Segments segments;
    LoadWord keys;
    LoadWord indices;
    // Unless its data is null, this gives each segment's first position, in place of `output.first`.
    LoadInteger positions;
    TopOutput output;

    __device__ void operator()(size_t result) const {
        const size_t count = output.per_segment();
        const size_t segment = result / count;
        const size_t position = (positions.words.data ? positions(segment) : output.first) + result % count;
        if (position >= segments.length(segment)) return;
        const size_t from = segments.begin(segment) + position;
        output.keys(result, keys(from));
        output.indices(result, indices(from));
    }
};

}  // namespace rocprim_shim
