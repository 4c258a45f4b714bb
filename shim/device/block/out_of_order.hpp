// The test, for `FindFirst`, that checks whether keys are sorted.
#pragma once

#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

// Whether key i sorts before the previous key of its segment.
struct IsOutOfOrder {
    LoadRank ranks;
    Segments segments;
    // The last segment that this thread found, from which the next search starts.
    size_t segment = 0;

    // The items whose keys sort before the previous key of the array.
    template <class IndexOf>
    __device__ uint32_t suspects(IndexOf index_of) const {
        uint64_t keys[2 * tuning::map_items];
        const auto position_of = [&](unsigned k) {
            const size_t i = index_of(k / 2);
            return k % 2 == 0 && i != 0 ? i - 1 : i;
        };
        ranks.keys.load_items(position_of, keys);
        uint32_t falls = 0;
#pragma unroll
        for (unsigned k = 0; k < tuning::map_items; ++k)
            falls |= uint32_t(ranks.of_key(keys[2 * k]) > ranks.of_key(keys[2 * k + 1])) << k;
        return falls;
    }

    // Key i must be a suspect.
    __device__ bool operator()(size_t i) {
        segment = segments.first_ending_after(i, segment);
        return segments.begin(segment) < i;
    }
};

}  // namespace rocprim_shim
