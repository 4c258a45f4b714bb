// Scans and reductions of the runs of equal keys. They are ours, since the vendors' disagree on a run's key,
// and their float sums vary from run to run.
#include "fold.hpp"
#include "kernels/run_reduce.hpp"
#include "runs.hpp"

namespace rocprim_shim {
namespace {

rocprim_shim_select_args run_starts(rocprim_shim_numbers keys, const rocprim_shim_fold_args& args,
                                    uint64_t* count) {
    require(!args.segments && args.len == keys.len, "the keys must match the input, with no segments");
    rocprim_shim_select_args starts = {};
    starts.tested = keys, starts.passing = ROCPRIM_SHIM_RUN_START, starts.count = count;
    return starts;
}

void reduce_by_key(Call& call, rocprim_shim_numbers keys, const rocprim_shim_fold_args& args,
                   void* unique_keys, uint64_t* count) {
    using namespace kernels;
    check_types(args);
    const Marks marks = mark(call, run_starts(keys, args, count));
    if (args.len == 0) return call.set(count, 0, sizeof *count);
    with_fold(args, [&](auto fold) {
        using Fold = decltype(fold);
        using A = typename Fold::Accumulator;
        const Runs<Fold> runs = {fold, marks, call.take<A>(marks.tiles()), call.take<A>(marks.tiles())};
        launch(call, marks.tiles(), ReduceInTiles<Fold>{{}, runs, RunKeys::of(keys, unique_keys)});
        call.launch(divide_up(marks.tiles(), block_groups), ReduceAcrossTiles<Fold>{runs, count});
    });
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_scan_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                             rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                             const void* initial) {
    return run(queue, scratch, [&](Call& call) {
        scan(call, *args, select(call, run_starts(keys, *args, call.take<uint64_t>(1)), true), initial);
    });
}

rocprim_shim_status rocprim_shim_reduce_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                               void* unique_keys, uint64_t* count) {
    return run(queue, scratch, [&](Call& call) { reduce_by_key(call, keys, *args, unique_keys, count); });
}
