// Finds the runs of consecutive equal keys, and writes the outputs that the caller asks for.
#include "src/select/runs.hpp"

#include "device/select/run_lengths.hpp"
#include "device/select/tuning.hpp"
#include "host/launch.hpp"
#include "src/block/bitmap.hpp"

namespace rocprim_shim {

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
        const size_t blocks = blocks_to_fill(keys.len, block_threads, tuning::run_lengths_blocks_per_unit);
        launch(call, blocks,
               WriteRunLengths{runs_in(outputs, keys.len), segments, store_integers(args.lengths)});
    }
    if (runs_per_segment.data)
        for_each(call, segments.count,
                 CountRunsInSegment{runs_in(outputs, keys.len), segments, runs_per_segment});
}

SHIM_ENTRY_POINT(rocprim_shim_runs, write_runs)

}  // namespace rocprim_shim
