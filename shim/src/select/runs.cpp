// The runs of consecutive equal keys, and the distinct keys of an unsorted array.
#include "device/select/run_lengths.hpp"
#include "device/select/tuning.hpp"
#include "device/select/unique.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/select.h"
#include "src/block/bitmap.hpp"
#include "src/sort/sort.hpp"

namespace rocprim_shim {
namespace {

// Finds the runs, and writes the outputs that the caller asks for.
void write_runs(Call& call, rocprim_shim_runs_args args) {
    Numbers keys = Numbers::checked(args.keys);
    const Segments segments = checked_segments(args.segments, keys.len);
    const StoreWord runs_per_segment = store_integers(args.runs_per_segment);
    if (!args.count) args.count = call.take<uint64_t>(1);
    if (keys.len == 0) {
        if (runs_per_segment.data) call.set(runs_per_segment.data, 0, segments.count * runs_per_segment.size);
        return call.set(args.count, 0, sizeof *args.count);
    }
    args.payload.input =
        call.apart_from(args.payload.input, args.payload.output, keys.len * args.payload.size);
    keys.data = call.apart_from(keys.data, args.run_keys, keys.len * keys.format.size);

    const Bitmap heads = mark_run_heads(call, keys, args.nans_are_equal, args.segments ? &segments : nullptr);
    SelectionOutputs outputs = {};
    outputs.payload = copy_element(args.payload);
    outputs.keys = RunKeys::of(keys.data, keys.format, args.run_keys);
    outputs.indices = store_integers(args.starts);
    if (args.lengths.data || runs_per_segment.data) outputs.offsets = call.take<uint32_t>(keys.len + 1);
    outputs.count = args.count;
    compact(call, heads, outputs);

    if (args.lengths.data) {
        const size_t blocks = blocks_to_fill(keys.len, map_tile, tuning::run_lengths_blocks_per_unit);
        launch(call, blocks,
               WriteRunLengths{runs_in(outputs, keys.len), segments, store_integers(args.lengths)});
    }
    if (runs_per_segment.data)
        for_each(call, segments.count,
                 CountRunsInSegment{runs_in(outputs, keys.len), segments, runs_per_segment});
}

// Finds the distinct keys, and where each distinct key occurs. The keys are sorted with their indices, and
// each run of equal keys then gives one distinct key.
void find_unique(Call& call, const rocprim_shim_unique_args& args) {
    SortJob job = SortJob::checked(args.order);
    require(job.is_whole() && job.uses_all_bits(), "unique keys take no segments and no bit range");
    require(job.len <= segment_limit, "the input is too long to find its unique keys");

    uint32_t* const order = call.take<uint32_t>(job.len);
    job.keys = copy_to_scratch(call, args.keys, job.len, job.key.size);
    sort_with_indices(call, job, job.segments, {order, sizeof *order});

    uint32_t* const heads = call.take<uint32_t>(job.len);
    rocprim_shim_runs_args runs = {};
    runs.keys = {job.keys.output, job.len, args.order.key_type};
    runs.nans_are_equal = job.nans_last;
    runs.run_keys = args.unique_keys;
    runs.starts = {heads, ROCPRIM_SHIM_U32};
    runs.lengths = args.counts;
    runs.count = args.count;
    write_runs(call, runs);
    for_each(call, job.len,
             LocateKey{order, heads, args.count, store_integers(args.first_indices),
                       store_integers(args.inverse)});
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_runs, write_runs)
SHIM_ENTRY_POINT(rocprim_shim_unique, find_unique)

}  // namespace rocprim_shim
