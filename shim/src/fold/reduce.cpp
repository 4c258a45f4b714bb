// Reductions.
#include "device/fold/arg_reduce.hpp"
#include "device/fold/tuning.hpp"
#include "device/fold/whole_reduce.hpp"
#include "src/fold/along.hpp"
#include "src/fold/fold.hpp"

namespace rocprim_shim {
namespace {

template <class Reduction>
void reduce_whole(Call& call, const FoldJob& job, const Reduction& reduction) {
    using Kernel = ReduceTiles<Reduction>;
    using Stored = typename Reduction::Stored;
    const size_t blocks =
        blocks_to_fill(greater<size_t>(job.len, 1), Kernel::tile_len, tuning::whole_reduce_resident_blocks);
    const WholeTotals<Reduction> totals = {reduction, call.take<typename Reduction::Total>(blocks),
                                           uint32_t(blocks), static_cast<Stored*>(job.output)};
    launch(call, blocks, Kernel{totals, static_cast<const Stored*>(job.input), job.len});
    if (blocks > 1) launch(call, 1, ReduceTotals<Reduction>{totals});
}

void reduce_plainly(Call& call, const FoldJob& job) {
    with_type(job.input_type, [&](auto element) {
        using T = decltype(element);
        using W = Word<sizeof(T)>;
        if constexpr (is_built<T>()) {
            if (is_extremum(job))
                reduce_whole(call, job, WholeExtremum<W>{winner_order<CodeOf<W>>(job)});
            else
                reduce_whole(call, job, WholeSum<Conditional<is_integer<T>, W, T>>{});
        }
    });
}

// The argmin or argmax of a whole array. `len` is not 0.
template <class Code>
void arg_reduce_whole(Call& call, const ArgFold<Code>& fold, size_t len) {
    with_key_word<Code>(fold.extremum.element_size, [&](auto word) {
        using W = decltype(word);
        using FirstKernel = FindWinningVectors<Code, W>;
        const size_t whole_tiles = len / (FirstKernel::tile_vectors * Vector<W>::width);
        const size_t blocks = lesser(whole_tiles + 1, tuning::arg_reduce_resident_blocks * compute_units());
        const auto input = VectorView<W>::of(fold.extremum.input, len);
        auto* block_winners = call.take<typename ArgFold<Code>::Accumulator>(blocks);
        launch(call, blocks, FirstKernel{fold, input, block_winners});
        launch(call, 1, FindWinningElement<Code, W>{fold, input, block_winners, unsigned(blocks)});
    });
}

// Calls `function` with the ArgFold of a min or a max.
template <class Function>
void with_arg_fold(const FoldJob& job, rocprim_shim_results indices, Function function) {
    require(is_extremum(job), "only min and max have a position");
    with_extremum_fold(job, [&](auto extremum) {
        function(ArgFold<typename decltype(extremum)::Accumulator>{{}, extremum, store_integers(indices)});
    });
}

void reduce_segments(Call& call, const rocprim_shim_reduce_args& args) {
    const FoldJob& job = args.fold;
    check_types(job);
    if (args.axis.inner != 0) {
        const auto along = [&](auto fold) { reduce_along(call, fold, checked_axis(args.axis, job)); };
        return args.indices.data ? with_arg_fold(job, args.indices, along) : with_fold(job, along);
    }
    const Segments segments = checked_segments(job.segments, job.len);
    if (!args.indices.data) return reduce(call, job, segments);
    with_arg_fold(job, args.indices, [&](auto fold) {
        if (segments.is_whole(job.len) && job.len > 0)
            arg_reduce_whole(call, fold, job.len);
        else
            chunked_reduce(call, fold, segments);
    });
}

}  // namespace

WholeSegments share_whole_segments(const Segments& segments) {
    const size_t mean_len = segments.mean_len();
    const size_t blocks_to_fill = tuning::reduce_blocks_per_unit * compute_units();
    const bool are_even = segments.longest / tuning::reduce_whole_imbalance <= mean_len;
    const size_t growth = tuning::reduce_whole_growth * segments.count / compute_units();
    const bool are_short = segments.longest <= tuning::reduce_one_block_len * (are_even ? 1 + growth : 1);
    const bool suits = are_even ? are_short || segments.count >= blocks_to_fill
                                : are_short && segments.count <= blocks_to_fill;
    if (!suits || segments.device_count) return {};

    unsigned lanes = 1;
    while (lanes < warp_lanes && lanes * tuning::reduce_items_per_lane < mean_len) lanes *= 2;
    const size_t longest_short = lanes * tuning::reduce_max_items_per_lane;
    const unsigned groups = block_threads / lanes;
    const size_t blocks = divide_up(segments.count, groups);
    const bool has_idle_threads =
        mean_len > tuning::reduce_warp_len && blocks < blocks_to_fill / tuning::reduce_idle_below;
    if (mean_len > longest_short || has_idle_threads) return {1, lanes, 0};
    const bool has_long_segments = segments.longest > longest_short;
    const size_t most_rounds = has_long_segments ? 1 : tuning::reduce_whole_rounds;
    const size_t rounds =
        lesser(greater<size_t>(blocks / blocks_to_fill / tuning::reduce_whole_rounds, 1), most_rounds);
    return {unsigned(groups * rounds), lanes, longest_short};
}

void reduce(Call& call, const FoldJob& job, const Segments& segments) {
    check_types(job);
    if (is_plain(job, segments)) return reduce_plainly(call, job);
    with_fold(job, [&](auto fold) { chunked_reduce(call, fold, segments); });
}

SHIM_ENTRY_POINT(rocprim_shim_reduce, reduce_segments)

}  // namespace rocprim_shim
