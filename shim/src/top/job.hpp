// A top-k, and the paths that it can take. All give the same bytes.
#pragma once
#include "device/top/results.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/top.h"
#include "src/sort/job.hpp"

namespace rocprim_shim {

struct TopJob {
    // The sort whose first results are wanted. It has no columns.
    SortJob sort;
    const void* keys;
    TopOutput output;
    // Whether a segment may be shorter than k.
    bool is_padded = false;

    size_t key_size() const { return sort.key.size; }
    // Of an index within a segment.
    size_t index_size() const {
        return sort.segments.longest > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
    }

    template <class Code>
    TopInput<Code> input() const {
        return {sort.segments, {keys, key_size()}, sort.order<Code>()};
    }

    // Whether a block for each segment would all run at once.
    bool has_few_segments() const {
        return sort.segments.count <= tuning::descend_few_segments_per_unit * compute_units();
    }

    // Whether this much scratch is no more than the keys and 32-bit indices that a sort would need.
    bool is_lighter_than_sort(size_t scratch_bytes) const {
        return scratch_bytes <= sort.len * (key_size() + sizeof(uint32_t));
    }
};

inline size_t block_selects_that_fill() {
    return divide_up(compute_units(), tuning::block_select_units_per_block);
}

// Chooses a path, and returns the method that it took.
rocprim_shim_method top(Call& call, const TopJob& job);

// In top.cpp. Sorts keys in place with their indices in their segments, and writes the results. It returns
// the sort's method.
rocprim_shim_method sort_and_take(Call& call, SortJob sort_job, void* keys, StoreWord indices,
                                  const TopOutput& output);

// Each of these returns false, with nothing done, for a job that it cannot take. Each is a file of this
// folder.
bool top_by_insertion(Call& call, const TopJob& job);
bool top_by_block_select(Call& call, const TopJob& job);
bool top_by_radix_select(Call& call, const TopJob& job);
// These two take only segments that suit a tree of minima.
bool top_by_descent(Call& call, const TopJob& job);
bool top_by_narrowing(Call& call, const TopJob& job);

// In block_select.cpp. The same, for only the segments that are longer than a tile of their plan.
bool top_of_long_segments(Call& call, const TopJob& job);

// In radix_select.cpp. Writes the k first keys of each segment, unsorted; or if `first` is not 0, the k-th
// alone.
void select_in_input_order(Call& call, const TopJob& job);

}  // namespace rocprim_shim
