// The calls that end a chain of closures: collect, select, reduce, scan, totals and histogram.
#include "device/closure/chunked_scan.hpp"
#include "device/closure/collect.hpp"
#include "device/closure/histogram.hpp"
#include "device/closure/segmented_scan.hpp"
#include "device/closure/select.hpp"
#include "device/closure/single_pass_scan.hpp"
#include "device/closure/totals.hpp"
#include "src/block/scans.hpp"
#include "src/closure/program.hpp"
#include "src/histogram/histogram.hpp"

namespace rocprim_shim {
namespace {

void collect(Call& call, const rocprim_shim_closure_collect_args& args) {
    const ClosureJob job = ClosureJob::checked(args.closure);
    const size_t tile_len = collect_items_of(job.shape) * block_threads;
    job.launch(call, "collect", blocks_for(job.len, tile_len), job.len);
}

void select_items(Call& call, const rocprim_shim_closure_select_args& args) {
    const ClosureJob job = ClosureJob::checked(args.closure);
    require(job.len <= segment_limit, "the input is too long to select from");
    if (job.len == 0) return call.set(args.count, 0, sizeof *args.count);
    const size_t tiles = divide_up(job.len, select_rounds_of(job.shape) * block_threads);
    job.launch(call, "select_items", tiles,
               prepare_compaction(call, job.len, tiles, job.shape.input_bytes, args.count));
}

// Cuts the data into chunks, and queues the reduction of their tails.
ChunksJob fold_tails(Call& call, const ClosureJob& job) {
    const size_t chunk_len = chunk_len_for(job.segments);
    const size_t count = divide_up(job.segments.extent, chunk_len);
    const ChunksJob chunks = {job.segments, chunk_len, count, call.take(count, job.shape.item_bytes), false};
    job.launch(call, "fold_tails", count, chunks);
    return chunks;
}

void reduce(Call& call, const rocprim_shim_closure_reduce_args& args) {
    const ClosureJob job = ClosureJob::checked(args.closure);

    if (job.segments.count == 0) return;
    const ChunksJob chunks = fold_tails(call, job);
    job.launch(call, "reduce_chunks", chunks.count + 1, chunks);
}

// An item of 4 bytes may be a float sum, whose carry is a double.
AtomicU64* take_look_back_for(Call& call, const ClosureJob& job, size_t tiles) {
    return take_look_back(call, tiles, greater<size_t>(job.shape.item_bytes, sizeof(double)));
}

void chunked_scan(Call& call, const ClosureJob& job, bool is_exclusive) {
    ChunksJob chunks = fold_tails(call, job);
    chunks.is_exclusive = is_exclusive;
    job.launch(call, "scan_chunks", chunks.count, chunks);
}

void segmented_scan(Call& call, const ClosureJob& job, bool is_exclusive) {
    const size_t tiles = divide_up(job.segments.extent, segmented_scan_items_of(job.shape) * block_threads);
    const SegmentedScanJob scan = {job.segments, take_look_back_for(call, job, tiles), is_exclusive};
    launch_for_tickets(tiles, [&](size_t blocks) { job.launch(call, "scan_segments", blocks, scan); });
}

void single_pass_scan(Call& call, const ClosureJob& job, bool is_exclusive) {
    if (job.len == 0) return;
    const size_t tiles = divide_up(job.len, scan_items_of(job.shape) * block_threads);
    const size_t distance = prefetch_distance(job.shape.input_bytes);
    const SinglePassJob scan = {job.len, take_look_back_for(call, job, tiles), distance, is_exclusive};
    launch_for_tickets(tiles, [&](size_t blocks) { job.launch(call, "scan", blocks, scan); });
}

void scan(Call& call, const rocprim_shim_closure_scan_args& args) {
    ClosureJob job = ClosureJob::checked(args.closure);
    if (args.kernel == ROCPRIM_SHIM_SCAN_SINGLE_PASS) {
        require(job.segments.is_whole(job.len) && !args.is_reversed,
                "a single-pass scan goes forward over the whole");
        return single_pass_scan(call, job, args.is_exclusive);
    }
    require(args.kernel <= ROCPRIM_SHIM_SCAN_CHUNKED, "there is no such scan kernel");
    // This writes every output, and the scan then overwrites those within segments.
    if (job.segments.has_gaps(job.len))
        job.launch(call, "pass_through", blocks_for(job.len, map_tile), job.len);
    if (job.segments.covered == 0) return;
    if (args.is_reversed) job.segments = mirrored(call, job.segments);
    if (args.kernel == ROCPRIM_SHIM_SCAN_SEGMENTED)
        segmented_scan(call, job, args.is_exclusive);
    else
        chunked_scan(call, job, args.is_exclusive);
}

void totals(Call& call, const rocprim_shim_closure_totals_args& args) {
    const ClosureJob job = ClosureJob::checked(args.closure);
    const Segments& segments = job.segments;
    require(!segments.has_gaps(job.len) && segments.longest <= segment_limit,
            "the segments of totals must cover the items, and are limited in length");
    // The group of threads in which each holds at most `items` items has 2^bits threads.
    const auto bits_to_hold = [&](unsigned items) {
        return bit_length(uint32_t(greater<size_t>(divide_up(segments.longest, items), 1) - 1));
    };
    const unsigned most_items = totals_items_of(job.shape);
    const unsigned many_bits = bits_to_hold(most_items);
    const unsigned few_bits = bits_to_hold(lesser(most_items, tuning::closure_totals_few_items));
    const unsigned block_bits = bit_length(tuning::closure_totals_threads - 1);
    const bool holds_few =
        few_bits <= block_bits &&
        segments.count << few_bits <= tuning::closure_totals_threads_per_unit * compute_units();
    const char* const kernel = holds_few                 ? "held_few"
                               : many_bits <= block_bits ? "held_many"
                                                         : "streamed_totals";
    const unsigned group_bits = holds_few ? few_bits : lesser(many_bits, block_bits);
    const LaunchShape shape = {greater(1u << group_bits, block_threads)};
    const size_t groups_per_block = shape.threads >> group_bits;
    const size_t groups_per_launch = max_grid_threads / shape.threads * groups_per_block;
    for (size_t first = 0; first < segments.count; first += groups_per_launch) {
        const size_t blocks = divide_up(lesser(segments.count - first, groups_per_launch), groups_per_block);
        job.launch(call, kernel, blocks, TotalsJob{segments, first, group_bits}, shape);
    }
}

void histogram(Call& call, const rocprim_shim_closure_histogram_args& args) {
    const ClosureJob job = ClosureJob::checked(args.closure);
    const rocprim_shim_bins& bins = args.bins;
    require(bins.starts && bins.count <= BinFinder::max_bins, "the bins need edges, and are limited");
    if (bins.count == 0) return;

    auto* const counts = reinterpret_cast<AtomicU64*>(args.counts);
    const HistogramLaunch prepared =
        prepare_histogram(call, checked_format(args.sample_type), bins, job.len, counts);
    if (job.len == 0) return;
    const CountItemsJob counting = {job.len, prepared.finder, counts, prepared.ranges};
    if (prepared.has_cache)
        job.launch(call, "count_with_cache", prepared.blocks, counting, CachedHistogram<WordSamples>::shape);
    else
        job.launch(call, "count_privately", prepared.blocks, counting);
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_closure_collect, collect)
SHIM_ENTRY_POINT(rocprim_shim_closure_select, select_items)
SHIM_ENTRY_POINT(rocprim_shim_closure_reduce, reduce)
SHIM_ENTRY_POINT(rocprim_shim_closure_scan, scan)
SHIM_ENTRY_POINT(rocprim_shim_closure_totals, totals)
SHIM_ENTRY_POINT(rocprim_shim_closure_histogram, histogram)

}  // namespace rocprim_shim
