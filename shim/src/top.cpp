// Top-k: chooses a path. Those in top/ select. Otherwise the keys are sorted.
#include "choices.hpp"
#include "device/sort/index_in_segment.hpp"
#include "device/sort/nans.hpp"
#include "device/top/take_sorted.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "top/job.hpp"

namespace rocprim_shim {
namespace {

bool suits_tree(const Segments& segments) {
    const size_t mean_len = segments.mean_len();
    const bool is_balanced = segments.longest / tuning::tree_max_imbalance <= mean_len;
    // That is 2^32, less room for a tile past the end.
    const bool positions_fit_32_bits = segments.longest < 2 * segment_limit;
    return is_balanced && positions_fit_32_bits && segments.count <= max_blocks;
}

// Whether a block for each segment is quicker than a tree of minima, if it can take the job.
bool prefers_block_select(const TopJob& job) {
    const Segments& segments = job.sort.segments;
    if (!job.has_few_segments() && segments.mean_len() < tuning::block_select_many_from) return false;
    return is_chosen(Choice::TopBySampling, job.output.k) && segments.longest <= tuning::block_select_up_to;
}

// Whether a block for each segment would keep the GPU busy, or be done as soon as a few launches.
bool suits_block_select(const Segments& segments) {
    const size_t fair_share = segments.covered / block_selects_that_fill();
    return segments.longest <= greater(tuning::block_select_up_to, fair_share);
}

// False, with nothing done, if the job is left to a sort. Each path is tried where it is the quickest of
// those that remain.
bool top_by_selection(Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const bool is_forced = job.sort.method == ROCPRIM_SHIM_METHOD_SELECT;
    if (!is_forced && job.sort.method != ROCPRIM_SHIM_METHOD_AUTO) return false;
    if (is_barred(ROCPRIM_SHIM_METHOD_SELECT)) return false;
    const size_t mean_len = segments.mean_len();
    if (is_chosen(Choice::TopByInsertion, mean_len) && top_by_insertion(call, job)) return true;
    if (!is_forced && !is_chosen(Choice::TopBySelection, mean_len)) return false;

    if (job.is_padded) return suits_block_select(segments) && top_by_block_select(call, job);
    if (prefers_block_select(job) && top_by_block_select(call, job)) return true;
    if (suits_tree(segments)) {
        if (top_by_descent(call, job)) return true;
        const bool may_narrow = is_forced || is_chosen(Choice::TopByNarrowing, segments.covered);
        if (may_narrow && top_by_narrowing(call, job)) return true;
    }
    if (suits_block_select(segments) && top_by_block_select(call, job)) return true;
    const bool is_worth_launches =
        is_forced || job.output.per_segment() == 1 || is_chosen(Choice::TopByRadixSelect, segments.covered);
    return is_worth_launches && top_by_radix_select(call, job);
}

rocprim_shim_method top_by_sorting(Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const size_t index_size = job.index_size();
    void* keys = call.take(job.sort.len, job.key_size());
    const StoreWord indices = {call.take(job.sort.len, index_size), index_size};
    call.copy(keys, job.keys, job.sort.len * job.key_size());
    map(call, segments.extent, LoadIndexInSegment{segments}, indices);
    return sort_and_take(call, job.sort, keys, indices, job.output);
}

rocprim_shim_method top_with_nans_last(Call& call, TopJob job) {
    const TopOutput& output = job.output;
    const RestoreTopNan restore = {
        job.sort.segments,          output.per_segment(), {job.keys, job.key_size()},
        job.sort.order<uint64_t>(), output.keys,          {output.indices.data, output.indices.size}};
    job.keys = copy_with_nans_last(call, job.sort, job.keys);
    job.sort.nans_last = false;
    const rocprim_shim_method method = top(call, job);
    for_each(call, job.sort.segments.count * output.per_segment(), restore);
    return method;
}

TopJob checked_job(const rocprim_shim_sort_options& options, const void* keys, size_t first, size_t count,
                   void* top_keys, StoreWord indices) {
    const SortJob sort = SortJob::checked(options);
    return {sort,
            keys,
            {first, first + count, {top_keys, sort.key.size}, indices},
            sort.segments.has_unknown_lengths};
}

}  // namespace

rocprim_shim_method sort_and_take(Call& call, SortJob sort_job, void* keys, StoreWord indices,
                                  const TopOutput& output) {
    sort_job.keys = Column::in_place(keys, sort_job.key.size);
    sort_job.values = Column::in_place(indices.data, indices.size);
    const rocprim_shim_method method = sort(call, sort_job);
    const TakeSorted take = {
        sort_job.segments, {keys, sort_job.key.size}, {indices.data, indices.size}, output};
    for_each(call, sort_job.segments.count * output.per_segment(), take);
    return method;
}

rocprim_shim_method top(Call& call, const TopJob& job) {
    if (job.output.per_segment() == 0 || job.sort.segments.count == 0) return no_method;
    const Call::Scope scope(call);
    if (job.sort.nans_last) return top_with_nans_last(call, job);
    if (job.is_padded) {
        const size_t result_count = job.sort.segments.count * job.output.per_segment();
        call.set(job.output.keys.data, 0, result_count * job.output.keys.size);
        call.set(job.output.indices.data, 0xFF, result_count * job.output.indices.size);
        if (job.sort.segments.longest <= job.output.first) return no_method;
    }
    if (top_by_selection(call, job)) return ROCPRIM_SHIM_METHOD_SELECT;
    return top_by_sorting(call, job);
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_top(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                     const rocprim_shim_sort_options* options, const void* keys, size_t first,
                                     size_t count, void* best, rocprim_shim_results indices) {
    return run(queue, scratch, [&](Call& call) {
        top(call, checked_job(*options, keys, first, count, best, store_integers(indices)));
    });
}

rocprim_shim_status rocprim_shim_top_padded(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                            const rocprim_shim_sort_options* options, const void* keys,
                                            size_t first, size_t count, void* best,
                                            rocprim_shim_results indices) {
    return run(queue, scratch, [&](Call& call) {
        TopJob job = checked_job(*options, keys, first, count, best, store_integers(indices));
        job.is_padded = true;
        top(call, job);
    });
}

rocprim_shim_status rocprim_shim_top_method(rocprim_shim_queue queue,
                                            const rocprim_shim_sort_options* options, size_t first,
                                            size_t count, rocprim_shim_method* method) {
    return rehearse(queue, [&](Call& call) {
        const StoreWord no_indices = {nullptr, sizeof(uint32_t)};
        *method = top(call, checked_job(*options, nullptr, first, count, nullptr, no_indices));
    });
}
