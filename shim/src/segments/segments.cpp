// Makes segments from untrusted offsets or lengths on the device, and bins them by length.
#include "src/segments/segments.hpp"
#include "device/segments/bin_segments.hpp"
#include "device/segments/lengths.hpp"
#include "device/segments/offsets.hpp"
#include "device/segments/tuning.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "src/block/scans.hpp"

namespace rocprim_shim {
namespace {

// The layout of rocprim_shim_import_summary, split between the two kernels that write it.
struct ImportSummary {
    OffsetSummary offsets;
    BinSizes bins;
};
static_assert(sizeof(ImportSummary) == sizeof(rocprim_shim_import_summary));
static_assert(offsetof(ImportSummary, bins) == offsetof(rocprim_shim_import_summary, bins));
static_assert(bin_count == ROCPRIM_SHIM_PLAN_BINS);

// Moves the counts of the shortest segments up to the bin of the mean length, or to `highest_joined_bin` if
// that bin is lower.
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
    launch(call, divide_up(count, BinSegments<BinSizes>::tile),
           BinSegments<BinSizes>{begins, ends, uint32_t(count), sizes, {}, nullptr});
}

void import_segments(Call& call, const rocprim_shim_segments_import_args& args) {
    const size_t offset_size = checked_index_format(args.type).size;
    require(offset_size >= 4, "offsets must have 32 or 64 bits");
    require(args.count >= 1 && args.count <= segment_limit, "the segment count is out of range");

    ImportSummary* summary = call.take<ImportSummary>(1);
    call.set(summary, 0, sizeof *summary);
    // The two minima are the first fields, and start as all ones.
    call.set(summary, 0xFF, offsetof(OffsetSummary, longest));
    const ImportOffsets kernel = {args.count,      args.begins,   args.ends,        offset_size == 8,
                                  args.begins_out, args.ends_out, &summary->offsets};
    launch(call, blocks_to_fill(args.count, block_threads, tuning::import_blocks_per_unit), kernel);
    count_bins(call, args.begins_out, args.ends_out, args.count, &summary->bins);
    call.download(args.summary, summary, sizeof *summary);
    if (!call.is_dry_run()) join_lowest_bins(*args.summary, args.count);
}

template <class Sizes>
void write_plan(Call& call, const Segments& segments, Sizes sizes, PlanEntry* entries) {
    BinSizes* filled = call.take<BinSizes>(1);
    call.set(filled, 0, sizeof *filled);
    const BinSegments<Sizes> kernel = {segments.begins, segments.ends, uint32_t(segments.count),
                                       filled,          sizes,         entries};
    launch(call, divide_up(segments.count, kernel.tile), kernel);
}

// Writes the entries of a segment plan. The plan's bin sizes must already be set, from the import's summary.
void fill_plan(Call& call, const rocprim_shim_segments_plan_args& args) {
    const Segments segments = checked_segments(args.segments, segment_limit);
    require(!segments.are_rows() && !segments.has_unknown_lengths, "only imported segments have a plan");
    write_plan(call, segments, bins_of(args.plan), static_cast<PlanEntry*>(args.plan.entries));
}

void set_lengths(Call& call, const rocprim_shim_segments_set_lengths_args& args) {
    const LoadWord lengths = load_integers(args.lengths).words;
    const size_t count = args.lengths.len;
    require(lengths.size >= 4, "lengths must have 32 or 64 bits");
    require(count <= segment_limit && args.capacity <= segment_limit, "the segments are past their limit");
    if (count == 0) return;
    const LengthsFold fold = {
        {}, lengths, count, uint32_t(args.capacity), args.begins, args.ends, args.has_overflowed};
    scan_in_chunks(call, fold, Segments::whole(count), /*start=*/0);
}

void describe(Call& call, const rocprim_shim_segments_describe_args& args) {
    const Segments segments = checked_segments(args.segments, PTRDIFF_MAX);
    for_each(call, segments.count,
             DescribeSegment{segments, store_integers(args.begins), store_integers(args.lengths)});
}

}  // namespace

DevicePlan plan_on_device(Call& call, const Segments& segments) {
    BinSizes* const sizes = call.take<BinSizes>(1);
    PlanEntry* const entries = call.take<PlanEntry>(segments.count + segments.covered / sort_tile);
    count_bins(call, segments.begins, segments.ends, segments.count, sizes);
    write_plan<const BinSizes*>(call, segments, sizes, entries);
    return {sizes, entries};
}

SHIM_ENTRY_POINT(rocprim_shim_segments_import, import_segments)
SHIM_ENTRY_POINT(rocprim_shim_segments_plan, fill_plan)
SHIM_ENTRY_POINT(rocprim_shim_segments_set_lengths, set_lengths)
SHIM_ENTRY_POINT(rocprim_shim_segments_describe, describe)

}  // namespace rocprim_shim
