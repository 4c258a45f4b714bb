// The last step of a top-k with NaNs last. Such a top-k selects from a copy of the keys, in which every NaN
// is replaced by the key that sorts last. This step gives each selected NaN its original bits.
#pragma once

#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// A `ForEach` body over the results. A result that is a NaN is read again from the input, at the
// result's index.
struct RestoreTopNan {
    Segments segments;
    size_t per_segment;
    LoadWord input;
    KeyOrder<uint64_t> order;
    StoreWord keys;
    LoadWord indices;

    __device__ void operator()(size_t result) const {
        if (!order.is_nan(LoadWord{keys.data, keys.size}(result))) return;
        keys(result, input(segments.begin(result / per_segment) + indices(result)));
    }
};

}  // namespace rocprim_shim
