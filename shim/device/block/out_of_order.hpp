// The test, for `FindFirst`, that checks whether keys are sorted.
#pragma once

#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// Whether key i sorts before the previous key of its segment.
struct IsOutOfOrder {
    LoadRank ranks;
    Segments segments;
    // The last segment that this thread found, from which the next search starts.
    size_t segment = 0;

    __device__ bool operator()(size_t i) {
        if (i == 0) return false;
        // `load_items` branches on the key size once for both keys. With a branch for each key, nvcc makes
        // dozens of copies of the caller's loop.
        uint64_t keys[2] = {};
        ranks.keys.load_items([&](unsigned k) { return i - 1 + k; }, keys);
        if (ranks.of_key(keys[0]) <= ranks.of_key(keys[1])) return false;
        segment = segments.first_ending_after(i, segment);
        return segments.begin(segment) < i;
    }
};

}  // namespace rocprim_shim
