// Top-k: chooses a path. Those in top/ select from a tree of minima. Otherwise the keys are sorted.
#include "device/top/take_sorted.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "top/job.hpp"

namespace rocprim_shim {
namespace {

bool suits_tree(const Segments& segments) {
    const size_t mean_len = segments.covered / segments.count;
    const bool is_balanced = segments.longest / tuning::tree_max_imbalance <= mean_len;
    // That is 2^32, less room for a tile past the end.
    const bool positions_fit_32_bits = segments.longest < 2 * segment_limit;
    return is_balanced && positions_fit_32_bits && segments.count <= max_blocks;
}

// False, with nothing done, if the job is left to a sort.
bool top_by_selection(Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const bool is_forced = job.sort.method == ROCPRIM_SHIM_METHOD_SELECT;
    const bool is_chosen =
        job.sort.method == ROCPRIM_SHIM_METHOD_AUTO && segments.longest >= tuning::select_from;
    if (!(is_forced || is_chosen) || !suits_tree(segments)) return false;
    if (top_by_descent(call, job)) return true;
    if (!is_forced && segments.covered < tuning::narrow_from) return false;
    return top_by_narrowing(call, job);
}

rocprim_shim_method top_by_sorting(Call& call, const TopJob& job) {
    const size_t len = job.sort.len;
    const size_t position_size = len > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
    void* keys = call.take(len, job.key_size());
    void* positions = call.take(len, position_size);
    call.copy(keys, job.keys, len * job.key_size());
    map(call, len, LoadIndex{}, StoreWord{positions, position_size});

    SortJob pairs = job.sort;
    pairs.keys = Column::in_place(keys, job.key_size());
    pairs.values = Column::in_place(positions, position_size);
    const rocprim_shim_method method = sort(call, pairs);

    const TakeSorted take = {pairs.segments,
                             job.first,
                             job.results_per_segment(),
                             CopyElement::of(keys, job.top_keys, job.key_size()),
                             {positions, position_size},
                             job.indices};
    for_each(call, pairs.segments.count * job.results_per_segment(), take);
    return method;
}

}  // namespace

rocprim_shim_method top(Call& call, const TopJob& job) {
    if (job.results_per_segment() == 0 || job.sort.segments.count == 0) return no_method;
    const Call::Scope scope(call);
    if (top_by_selection(call, job)) return ROCPRIM_SHIM_METHOD_SELECT;
    return top_by_sorting(call, job);
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_top(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                     const rocprim_shim_sort_options* options, const void* keys, size_t first,
                                     size_t count, void* best, rocprim_shim_results indices) {
    return run(queue, scratch, [&](Call& call) {
        top(call, {SortJob::checked(*options), keys, first, first + count, best, store_integers(indices)});
    });
}

rocprim_shim_status rocprim_shim_top_method(rocprim_shim_queue queue,
                                            const rocprim_shim_sort_options* options, size_t first,
                                            size_t count, rocprim_shim_method* method) {
    return rehearse(queue, [&](Call& call) {
        const StoreWord no_indices = {nullptr, sizeof(uint32_t)};
        *method = top(call, {SortJob::checked(*options), nullptr, first, first + count, nullptr, no_indices});
    });
}
