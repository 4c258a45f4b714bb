// The description of a top-k, and the paths that can compute it. Every path gives the same bytes.
#pragma once
#include "device/top/results.hpp"
#include "device/top/tuning.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/top.h"
#include "src/sort/sort.hpp"

namespace rocprim_shim {

struct TopJob {
    // The sort whose first results are wanted. It has no columns.
    SortJob sort;
    const void* keys;
    TopOutput output;
    // Whether a segment may be shorter than k.
    bool is_padded = false;
    // Unless its data is null, the sorted position of each segment's one result. Only a sort takes such a
    // job.
    LoadInteger positions = {};

    size_t key_size() const { return sort.key.size; }
    // The size in bytes of an index within a segment.
    size_t index_size() const {
        return sort.segments.longest > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
    }

    template <class Code>
    TopInput<Code> input() const {
        return {sort.segments, {keys, key_size()}, sort.order<Code>()};
    }

    // Whether the GPU could run one block for every segment at the same time.
    bool has_few_segments() const {
        return sort.segments.count <= tuning::descend_few_segments_per_unit * compute_units();
    }

    // Whether a large block for each segment would be mostly idle.
    bool has_many_short_segments() const {
        return !has_few_segments() && sort.segments.mean_len() < tuning::block_select_many_from;
    }

    // Whether this much scratch is no more than the keys and 32-bit indices that a sort would need.
    bool is_lighter_than_sort(size_t scratch_bytes) const {
        return scratch_bytes <= sort.len * (key_size() + sizeof(uint32_t));
    }
};

// The number of blocks of block_select.hpp that saturate the GPU's memory bandwidth.
inline size_t block_selects_that_fill() {
    return divide_up(compute_units(), tuning::block_select_units_per_block);
}

// Chooses a path, and returns the method that it took.
rocprim_shim_method top(Call& call, const TopJob& job);

// Defined in top.cpp. Copies the results out of a sort that has been queued. `indices` are the indices that
// the sort moved with its keys.
void take_sorted(Call& call, const SortJob& sorted, StoreWord indices, const TopJob& job);

// Defined in top.cpp. Tries the paths for segments that all have k keys. The segments may overlap.
bool top_of_full_segments(Call& call, const TopJob& job);

// The paths, each in its own file of this folder. A path returns false, with no result written, for a job
// that it cannot take.
bool top_by_insertion(Call& call, const TopJob& job);
bool top_by_block_select(Call& call, const TopJob& job);
bool top_by_radix_select(Call& call, const TopJob& job);
bool top_around_short_segments(Call& call, const TopJob& job);
// The next two paths take only segments that suit a tree of minima, as `suits_tree` in top.cpp decides.
bool top_by_descent(Call& call, const TopJob& job);
bool top_by_narrowing(Call& call, const TopJob& job);

// Defined in block_select.cpp. Whether `top_by_block_select` would take the job.
bool can_block_select(const TopJob& job);
// Like `top_by_block_select`, but takes only the segments that are longer than `longest_short`. If the host
// knows the lengths, that limit must be a tile of a segment plan.
bool top_of_long_segments(Call& call, const TopJob& job, size_t longest_short);

// Defined in radix_select.cpp. Writes the top k keys of each segment, in the order of the input. If
// `output.first` is not 0, it writes only the k-th key.
void select_in_input_order(Call& call, const TopJob& job);

}  // namespace rocprim_shim
