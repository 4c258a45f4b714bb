// A top-k, and the paths that it can take. All give the same bytes.
#pragma once
#include "kernels/tiers.hpp"
#include "rocprim_shim/top.h"
#include "src/sort/job.hpp"

namespace rocprim_shim::topping {

struct Job {
    // The sort whose start is wanted. It has no columns.
    sorting::Job order;
    const void* keys;
    // The results are the sorted positions `first..k`.
    size_t first, k;
    void* best;
    kernels::StoreLow indices;

    size_t key_size() const { return format_of(order.key_type).size; }

    // Tiers give every segment as many blocks and as much scratch as the longest, and have 32-bit positions.
    bool suits_tiers() const {
        const Segments& all = order.segments;
        return all.longest / 64 <= all.covered / all.count && all.longest < 2 * segment_limit &&
               all.count <= max_blocks;
    }
    template <class Code>
    kernels::Tiers<Code> no_tiers() const {
        return {order.segments, static_cast<const char*>(keys), key_size(), order.ranks<Code>(), 0, 0,
                nullptr};
    }
    // Whether this much scratch is less than a sort would take.
    bool saves_with(size_t bytes) const { return bytes <= order.len * (key_size() + 4); }
};

// Chooses a path, and returns the method that it took.
rocprim_shim_method top(Call& call, const Job& job);

// Each returns false, with nothing done, for a job that it cannot take. Each is a file of this folder.
bool top_by_descent(Call& call, const Job& job);
bool top_by_narrowing(Call& call, const Job& job);

}  // namespace rocprim_shim::topping
