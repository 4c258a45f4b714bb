// Computes: for unsorted keys, the number of each one's run once they are sorted, and each run's first key.
// Method: `ForEach` sorted key, with a galloping search of the runs' heads.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/core/search.hpp"

namespace rocprim_shim {

struct LocateKey {
    // Where each sorted key came from.
    const uint32_t* order;
    const uint32_t* heads;
    const uint64_t* run_count;
    // Either is absent if it is null.
    StoreWord first_indices;
    StoreWord inverse;
    // The heads up to the last key that this thread saw.
    size_t heads_passed = 0;

    __device__ void operator()(size_t i) {
        heads_passed = gallop(heads_passed, *run_count, [&](size_t run) { return heads[run] <= i; });
        const size_t run = heads_passed - 1;
        if (inverse.data) inverse(order[i], run);
        if (first_indices.data && heads[run] == i) first_indices(run, order[i]);
    }
};

}  // namespace rocprim_shim
