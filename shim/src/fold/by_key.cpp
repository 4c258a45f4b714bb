// Reductions of the runs of equal keys. They use our own kernels, since CUB and rocPRIM disagree on which key
// stands for a run, and their float sums are not repeatable.
#include "device/fold/reduce_by_key.hpp"
#include "src/block/bitmap.hpp"
#include "src/fold/fold.hpp"

namespace rocprim_shim {
namespace {

template <class Fold>
void reduce_runs(Call& call, const Fold& fold, const Bitmap& heads, const RunKeys& keys, uint64_t* count) {
    using Accumulator = typename Fold::Accumulator;

    const size_t tiles = heads.tile_count();
    Accumulator* leading_parts = call.take<Accumulator>(tiles);
    Accumulator* trailing_parts = call.take<Accumulator>(tiles);
    const RunReduction<Fold> runs = {fold, heads, leading_parts, trailing_parts};
    launch(call, tiles, ReduceRunsInTiles<Fold>{runs, keys});
    launch(call, divide_up(tiles, block_warps), ReduceRunsAcrossTiles<Fold>{runs, count});
}

void reduce_by_key(Call& call, const rocprim_shim_reduce_by_key_args& args) {
    check_types(args.fold);
    require_key_for_each_input(args.keys, args.fold);
    const Numbers keys = Numbers::checked(args.keys);
    if (keys.len == 0) return call.set(args.count, 0, sizeof *args.count);

    const RunKeys run_keys = RunKeys::of(keys.data, keys.format, args.run_keys);
    with_fold(args.fold, [&](auto fold) {
        if constexpr (is_same<decltype(fold), FloatProductFold>) {
            // A tile of a float product's accumulators would not fit the shared memory, so its runs become
            // segments.
            const Segments runs = find_runs(call, keys, args.nans_are_equal, run_keys);
            call.copy(args.count, runs.device_count, sizeof *args.count);
            reduce(call, args.fold, runs);
        } else {
            reduce_runs(call, fold, mark_run_heads(call, keys, args.nans_are_equal), run_keys, args.count);
        }
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_reduce_by_key, reduce_by_key)

}  // namespace rocprim_shim
