// The ends of a chain of closures.
#include "device/closure/chunked_scan.hpp"
#include "device/closure/collect.hpp"
#include "device/closure/histogram.hpp"
#include "device/closure/segmented_scan.hpp"
#include "device/closure/select.hpp"
#include "device/closure/single_pass_scan.hpp"
#include "program.hpp"
#include "src/fold_plan.hpp"
#include "src/histogram.hpp"

namespace rocprim_shim {
namespace {

void select_items(Call& call, const ClosureJob& job, uint64_t* count) {
    require(job.len <= segment_limit, "the input is too long to select from");
    if (job.len == 0) return call.set(count, 0, sizeof *count);
    const size_t tiles = divide_up(job.len, select_rounds_of(job.shape) * block_threads);
    const LookBack<uint32_t> look_back = {take_look_back(call, tiles, sizeof(uint32_t))};
    const size_t distance = prefetch_distance(job.shape.input_bytes);
    job.launch(call, "select_items", tiles, SelectItemsJob{uint32_t(job.len), look_back, distance, count});
}

// Cuts the data into chunks, and queues the reduction of their tails.
ChunksJob fold_tails(Call& call, const ClosureJob& job) {
    const size_t chunk_len = chunk_len_for(job.segments);
    const size_t count = divide_up(job.segments.extent, chunk_len);
    const ChunksJob chunks = {job.segments, chunk_len, count, call.take(count, job.shape.item_bytes), false};
    job.launch(call, "fold_tails", count, chunks);
    return chunks;
}

void reduce(Call& call, const ClosureJob& job) {
    if (job.segments.count == 0) return;
    const ChunksJob chunks = fold_tails(call, job);
    job.launch(call, "reduce_chunks", chunks.count + 1, chunks);
}

void pass_through_gaps(Call& call, const ClosureJob& job) {
    if (job.segments.has_gaps(job.len))
        job.launch(call, "pass_through", blocks_for(job.len, map_tile), job.len);
}

// An item of 4 bytes may be a float sum, whose carry is a double.
AtomicU64* take_look_back_for(Call& call, const ClosureJob& job, size_t tiles) {
    return take_look_back(call, tiles, greater<size_t>(job.shape.item_bytes, sizeof(double)));
}

void chunked_scan(Call& call, const ClosureJob& job, bool is_exclusive) {
    pass_through_gaps(call, job);
    if (job.segments.covered == 0) return;
    ChunksJob chunks = fold_tails(call, job);
    chunks.is_exclusive = is_exclusive;
    job.launch(call, "scan_chunks", chunks.count, chunks);
}

void segmented_scan(Call& call, const ClosureJob& job, bool is_exclusive) {
    pass_through_gaps(call, job);
    if (job.segments.covered == 0) return;
    const size_t tiles = divide_up(job.segments.extent, segmented_scan_items_of(job.shape) * block_threads);
    const SegmentedScanJob scan = {job.segments, take_look_back_for(call, job, tiles), is_exclusive};
    launch_for_tickets(tiles, [&](size_t blocks) { job.launch(call, "scan_segments", blocks, scan); });
}

void single_pass_scan(Call& call, const ClosureJob& job, bool is_exclusive) {
    require(job.segments.is_whole(job.len), "a single-pass scan takes no segments");
    if (job.len == 0) return;
    const size_t tiles = divide_up(job.len, scan_items_of(job.shape) * block_threads);
    const size_t distance = prefetch_distance(job.shape.input_bytes);
    const SinglePassJob scan = {job.len, take_look_back_for(call, job, tiles), distance, is_exclusive};
    launch_for_tickets(tiles, [&](size_t blocks) { job.launch(call, "scan", blocks, scan); });
}

void histogram(Call& call, const ClosureJob& job, Format format, const BinEdges& edges, uint64_t* counts) {
    require(edges.starts && edges.bins <= BinFinder::max_bins, "the bins need edges, and are limited");
    call.set(counts, 0, edges.bins * sizeof *counts);
    if (edges.bins == 0 || job.len == 0) return;
    const HistogramPlan plan = plan_histogram(call, format, edges, job.len);
    const CountItemsJob counting = {job.len, plan.finder, reinterpret_cast<AtomicU64*>(counts), plan.ranges};
    if (plan.has_cache)
        job.launch(call, "count_with_cache", plan.blocks, counting, CachedHistogram<WordSamples>::shape);
    else
        job.launch(call, "count_privately", plan.blocks, counting);
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_closure_collect(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_closure_args* args) {
    return run_closure(queue, scratch, args, [](Call& call, const ClosureJob& job) {
        const size_t tile_len = collect_items_of(job.shape) * block_threads;
        job.launch(call, "collect", blocks_for(job.len, tile_len), job.len);
    });
}

rocprim_shim_status rocprim_shim_closure_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_closure_args* args, uint64_t* count) {
    return run_closure(queue, scratch, args,
                       [&](Call& call, const ClosureJob& job) { select_items(call, job, count); });
}

rocprim_shim_status rocprim_shim_closure_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_closure_args* args) {
    return run_closure(queue, scratch, args, reduce);
}

rocprim_shim_status rocprim_shim_closure_single_pass_scan(rocprim_shim_queue queue,
                                                          rocprim_shim_scratch* scratch,
                                                          const rocprim_shim_closure_args* args,
                                                          uint32_t exclusive) {
    return run_closure(queue, scratch, args, [&](Call& call, const ClosureJob& job) {
        single_pass_scan(call, job, exclusive != 0);
    });
}

rocprim_shim_status rocprim_shim_closure_segmented_scan(rocprim_shim_queue queue,
                                                        rocprim_shim_scratch* scratch,
                                                        const rocprim_shim_closure_args* args,
                                                        uint32_t exclusive) {
    return run_closure(queue, scratch, args,
                       [&](Call& call, const ClosureJob& job) { segmented_scan(call, job, exclusive != 0); });
}

rocprim_shim_status rocprim_shim_closure_chunked_scan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                      const rocprim_shim_closure_args* args,
                                                      uint32_t exclusive) {
    return run_closure(queue, scratch, args,
                       [&](Call& call, const ClosureJob& job) { chunked_scan(call, job, exclusive != 0); });
}

rocprim_shim_status rocprim_shim_closure_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                   const rocprim_shim_closure_args* args,
                                                   rocprim_shim_type sample_type, const uint64_t* starts,
                                                   uint64_t last, size_t bins, uint64_t* counts) {
    return run_closure(queue, scratch, args, [&](Call& call, const ClosureJob& job) {
        histogram(call, job, checked_format(sample_type), {starts, last, bins}, counts);
    });
}
