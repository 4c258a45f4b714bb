// Makes segments from untrusted offsets or lengths on the device, and bins them by length.
#include "device/check/lengths.hpp"
#include "device/check/offsets.hpp"
#include "device/fold/chunked_scan.hpp"
#include "device/sort/bin_segments.hpp"
#include "fold_plan.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "plan.hpp"

namespace rocprim_shim {
namespace {

// rocprim_shim_import_summary, as the two kernels that write it see it.
struct ImportSummary {
    OffsetSummary offsets;
    BinSizes bins;
};
static_assert(sizeof(ImportSummary) == sizeof(rocprim_shim_import_summary));
static_assert(offsetof(ImportSummary, bins) == offsetof(rocprim_shim_import_summary, bins));
static_assert(bin_count == ROCPRIM_SHIM_PLAN_BINS);

// Moves the shortest segments to the bin of the mean length, or to the highest bin that may take them.
void join_lowest_bins(rocprim_shim_import_summary& summary, size_t count) {
    const auto mean_len = uint32_t(greater<size_t>(divide_up(summary.covered, count), 1));
    const unsigned lowest_bin = lesser(bin_of(mean_len), tuning::highest_joined_bin);
    for (unsigned bin = 0; bin < lowest_bin; ++bin) {
        summary.bins.entries[lowest_bin] += summary.bins.entries[bin];
        summary.bins.entries[bin] = 0;
    }
}

// Counts the entries of each bin, into device memory.
void count_bins(Call& call, const uint32_t* begins, const uint32_t* ends, size_t count, BinSizes* sizes) {
    call.set(sizes, 0, sizeof *sizes);
    launch(call, divide_up(count, BinSegments::tile),
           BinSegments{begins, ends, uint32_t(count), sizes, {}, nullptr});
}

void import_segments(Call& call, const rocprim_shim_import_args& job, rocprim_shim_import_summary* result) {
    const size_t offset_size = checked_index_format(job.type).size;
    require(offset_size >= 4, "offsets must have 32 or 64 bits");
    require(job.count >= 1 && job.count <= segment_limit, "the segment count is out of range");

    ImportSummary* summary = call.take<ImportSummary>(1);
    call.set(summary, 0, sizeof *summary);
    // The two minima come first.
    call.set(summary, 0xFF, offsetof(OffsetSummary, longest));
    const ImportOffsets kernel = {job.count,      job.begins,   job.ends,         offset_size == 8,
                                  job.begins_out, job.ends_out, &summary->offsets};
    launch(call, blocks_to_fill(job.count, block_threads, tuning::import_blocks_per_unit), kernel);
    count_bins(call, job.begins_out, job.ends_out, job.count, &summary->bins);
    call.download(result, summary, sizeof *summary);
    if (!call.rehearsal()) join_lowest_bins(*result, job.count);
}

// Writes the entries of a plan that has its bins' sizes.
void fill_plan(Call& call, const Segments& segments, const rocprim_shim_plan& plan) {
    require(!segments.are_rows() && !segments.has_unknown_lengths, "only imported segments have a plan");
    BinSizes* filled = call.take<BinSizes>(1);
    call.set(filled, 0, sizeof *filled);
    const BinSegments kernel = {segments.begins, segments.ends, uint32_t(segments.count),
                                filled,          bins_of(plan), static_cast<PlanEntry*>(plan.entries)};
    launch(call, divide_up(segments.count, BinSegments::tile), kernel);
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_segments_import(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_import_args* args,
                                                 rocprim_shim_import_summary* summary) {
    return run(queue, scratch, [&](Call& call) { import_segments(call, *args, summary); });
}

rocprim_shim_status rocprim_shim_segments_plan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               const rocprim_shim_segments* segments,
                                               const rocprim_shim_plan* plan) {
    return run(queue, scratch,
               [&](Call& call) { fill_plan(call, checked_segments(segments, segment_limit), *plan); });
}

rocprim_shim_status rocprim_shim_segments_set_lengths(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                      rocprim_shim_numbers lengths, size_t capacity,
                                                      uint32_t* begins, uint32_t* ends,
                                                      uint32_t* has_overflowed) {
    return run(queue, scratch, [&](Call& call) {
        const LoadWord words = load_integers(lengths).words;
        require(words.size >= 4, "lengths must have 32 or 64 bits");
        require(lengths.len <= segment_limit && capacity <= segment_limit,
                "the segments are past their limit");
        if (lengths.len == 0) return;
        const LengthsFold fold = {{}, words, lengths.len, uint32_t(capacity), begins, ends, has_overflowed};
        const auto chunks = prepare_scan(call, fold, Segments::whole(lengths.len), false);
        launch(call, chunks.count, ChunkedScan<LengthsFold>{chunks, false, 0});
    });
}

rocprim_shim_status rocprim_shim_segments_describe(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                   const rocprim_shim_segments* segments,
                                                   rocprim_shim_results begins,
                                                   rocprim_shim_results lengths) {
    return run(queue, scratch, [&](Call& call) {
        const Segments checked = checked_segments(segments, PTRDIFF_MAX);
        for_each(call, checked.count,
                 DescribeSegment{checked, store_integers(begins), store_integers(lengths)});
    });
}
