// Computes: for each key of an unsorted array, the number of its run of equal keys in the sorted array; and
//   for each run, the index at which its key first occurs in the unsorted array.
// Method: a `ForEach` over the sorted keys, with a galloping search of the runs' heads. A head is the sorted
//   position at which a run starts.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/core/search.hpp"

namespace rocprim_shim {

struct LocateKey {
    // For each sorted key, its index in the unsorted array.
    const uint32_t* order;
    const uint32_t* heads;
    const uint64_t* run_count;
    // Each of these two outputs is skipped if its pointer is null.
    StoreWord first_indices;
    StoreWord inverse;
    // The number of heads at or before the last key that this thread saw. The next search starts there.
    size_t heads_passed = 0;

    __device__ void operator()(size_t i) {
        heads_passed = gallop(heads_passed, *run_count, [&](size_t run) { return heads[run] <= i; });
        const size_t run = heads_passed - 1;
        if (inverse.data) inverse(order[i], run);
        if (first_indices.data && heads[run] == i) first_indices(run, order[i]);
    }
};

}  // namespace rocprim_shim
