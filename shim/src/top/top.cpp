// Top-k: chooses a path. The other files of this folder have the paths that select without a full sort. If no
// such path suits the job, all the keys are sorted.
#include "device/top/nans.hpp"
#include "device/top/take_sorted.hpp"
#include "device/top/tuning.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "host/thresholds.hpp"
#include "src/top/job.hpp"

namespace rocprim_shim {
namespace {

bool suits_tree(const Segments& segments) {
    const size_t mean_len = segments.mean_len();
    const bool is_balanced = segments.longest / tuning::tree_max_imbalance <= mean_len;
    // The limit is 2^32, less room for a tile past the end.
    const bool positions_fit_32_bits = segments.longest < 2 * segment_limit;
    return is_balanced && positions_fit_32_bits && segments.count <= max_blocks;
}

// Whether the path with one block for each segment is quicker than a tree of minima. That path may still
// refuse the job.
bool prefers_block_select(const Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    if (job.has_many_short_segments()) return false;
    const bool has_slices =
        segments.count <= block_selects_that_fill() && segments.longest >= tuning::block_select_slices_from;
    const size_t measure = job.output.k * (has_slices ? tuning::block_select_slices_advantage : 1);
    return is_chosen(call, Threshold::TopBySampling, measure) &&
           segments.longest <= tuning::block_select_up_to;
}

// Whether one block for each segment would keep the GPU busy, or would finish no later than a path of
// several launches.
bool suits_block_select(const Segments& segments) {
    // Many unknown lengths are taken to be even. The other paths would size every segment by the capacity.
    if (segments.has_unknown_lengths && segments.count > tuning::tree_max_imbalance) return true;
    const size_t fair_share = segments.covered / block_selects_that_fill();
    return segments.longest <= greater(tuning::block_select_up_to, fair_share);
}

// Returns false, with no result written, if the job is left to a sort. The paths are tried in turn, each for
// the jobs on which it is the quickest of the paths that remain.
bool top_by_selection(Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const bool is_forced = job.sort.method == ROCPRIM_SHIM_METHOD_SELECT;
    if (!is_forced && job.sort.method != ROCPRIM_SHIM_METHOD_AUTO) return false;
    if (is_barred(call, ROCPRIM_SHIM_METHOD_SELECT) || job.positions.words.data) return false;
    const size_t mean_len = segments.mean_len();
    if (is_chosen(call, Threshold::TopByInsertion, mean_len) && top_by_insertion(call, job)) return true;
    if (!is_forced && !is_chosen(call, Threshold::TopBySelection, mean_len)) return false;

    if (!job.is_padded) return top_of_full_segments(call, job);
    if (job.has_many_short_segments() && top_around_short_segments(call, job)) return true;
    if (suits_block_select(segments) && top_by_block_select(call, job)) return true;
    return !job.has_many_short_segments() && top_around_short_segments(call, job);
}

rocprim_shim_method top_by_sorting(Call& call, const TopJob& job) {
    SortJob of_all = job.sort;
    of_all.keys = copy_to_scratch(call, job.keys, of_all.len, job.key_size());
    const StoreWord indices = {call.take(of_all.len, job.index_size()), job.index_size()};
    const rocprim_shim_method method = sort_with_indices(call, of_all, of_all.segments, indices);
    take_sorted(call, of_all, indices, job);
    return method;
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

void top_of_arguments(Call& call, const rocprim_shim_top_args& args) {
    SortJob sort = SortJob::checked(args.order);
    // The keys after the last segment must cost neither time nor scratch.
    sort.len = sort.segments.extent;
    const TopOutput output = {
        args.first, args.first + args.count, {args.top_keys, sort.key.size}, store_integers(args.indices)};
    TopJob job = {sort, args.keys, output, args.is_padded || sort.segments.has_unknown_lengths};
    if (args.positions.data) {
        require(args.positions.len == sort.segments.count && args.first == 0 && args.count == 1,
                "there must be a position and one result for each segment");
        job.positions = load_integers(args.positions);
        job.is_padded = true;
    }
    report_method(args.order, top(call, job));
}

}  // namespace

bool top_of_full_segments(Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const bool is_forced = job.sort.method == ROCPRIM_SHIM_METHOD_SELECT;
    if (prefers_block_select(call, job) && top_by_block_select(call, job)) return true;
    if (suits_tree(segments)) {
        if (top_by_descent(call, job)) return true;
        const bool may_narrow = is_forced || is_chosen(call, Threshold::TopByNarrowing, segments.covered);
        if (may_narrow && top_by_narrowing(call, job)) return true;
    }
    if (suits_block_select(segments) && top_by_block_select(call, job)) return true;
    const bool is_worth_launches = is_forced || job.output.per_segment() == 1 ||
                                   is_chosen(call, Threshold::TopByRadixSelect, segments.covered);
    return is_worth_launches && top_by_radix_select(call, job);
}

void take_sorted(Call& call, const SortJob& sorted, StoreWord indices, const TopJob& job) {
    const TakeSorted take = {sorted.segments,
                             {sorted.keys.output, sorted.key.size},
                             {indices.data, indices.size},
                             job.positions,
                             job.output};
    for_each(call, sorted.segments.count * job.output.per_segment(), take);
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

SHIM_ENTRY_POINT(rocprim_shim_top, top_of_arguments)

}  // namespace rocprim_shim
