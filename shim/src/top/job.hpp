// A top-k, and the paths that it can take. All give the same bytes.
#pragma once
#include "device/core/access.hpp"
#include "rocprim_shim/top.h"
#include "src/sort/job.hpp"

namespace rocprim_shim {

struct TopJob {
    // The sort whose first results are wanted. It has no columns.
    SortJob sort;
    const void* keys;
    // The results are the sorted positions `first..k` of each segment.
    size_t first;
    size_t k;
    void* top_keys;
    StoreWord indices;

    size_t key_size() const { return sort.key.size; }
    size_t results_per_segment() const { return k - first; }

    // Whether this much scratch is no more than the keys and 32-bit indices that a sort would need.
    bool is_lighter_than_sort(size_t scratch_bytes) const {
        return scratch_bytes <= sort.len * (key_size() + sizeof(uint32_t));
    }
};

// Chooses a path, and returns the method that it took.
rocprim_shim_method top(Call& call, const TopJob& job);

// Both take segments that suit a tree of minima. Each returns false, with nothing done, for a job that it
// cannot take. Each is a file of this folder.
bool top_by_descent(Call& call, const TopJob& job);
bool top_by_narrowing(Call& call, const TopJob& job);

}  // namespace rocprim_shim
