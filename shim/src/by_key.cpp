// Scans and reductions of the runs of equal keys. They are ours, since the vendors' disagree on a run's key,
// and their float sums vary from run to run.
#include "device/fold/reduce_by_key.hpp"
#include "fold.hpp"
#include "selection.hpp"

using namespace rocprim_shim;

namespace {

void check_keys(rocprim_shim_numbers keys, const FoldJob& job) {
    require(!job.segments && job.len == keys.len, "the keys must match the input, with no segments");
}

template <class Fold>
void reduce_runs(Call& call, const Fold& fold, rocprim_shim_numbers given_keys, const RunKeys& keys,
                 uint64_t* count) {
    using Accumulator = typename Fold::Accumulator;
    const Bitmap heads = find_run_heads(call, given_keys);
    const size_t tiles = heads.tile_count();
    Accumulator* leading_parts = call.take<Accumulator>(tiles);
    Accumulator* trailing_parts = call.take<Accumulator>(tiles);
    const RunReduction<Fold> runs = {fold, heads, leading_parts, trailing_parts};
    launch(call, tiles, ReduceRunsInTiles<Fold>{runs, keys});
    launch(call, divide_up(tiles, block_warps), ReduceRunsAcrossTiles<Fold>{runs, count});
}

// A tile of a float product's accumulators would not fit the shared memory, so its runs become segments.
void reduce_runs_as_segments(Call& call, const FoldJob& job, rocprim_shim_numbers keys,
                             const RunKeys& run_keys, uint64_t* count) {
    const Segments runs = find_runs(call, keys, run_keys);
    call.copy(count, runs.device_count, sizeof *count);
    reduce(call, job, runs);
}

}  // namespace

rocprim_shim_status rocprim_shim_scan_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                             rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                             const void* initial) {
    return run(queue, scratch, [&](Call& call) {
        check_keys(keys, *args);
        const Segments runs = find_runs(call, keys);
        scan(call, *args, runs, initial);
    });
}

rocprim_shim_status rocprim_shim_reduce_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                               void* unique_keys, uint64_t* count) {
    return run(queue, scratch, [&](Call& call) {
        check_types(*args);
        check_keys(keys, *args);
        const Format key_format = checked_format(keys.type);
        if (keys.len == 0) {
            call.set(count, 0, sizeof *count);
            return;
        }
        const RunKeys run_keys = RunKeys::of(keys.data, key_format, unique_keys);
        with_fold(*args, [&](auto fold) {
            if constexpr (is_same<decltype(fold), FloatProductFold>)
                reduce_runs_as_segments(call, *args, keys, run_keys, count);
            else
                reduce_runs(call, fold, keys, run_keys, count);
        });
    });
}
