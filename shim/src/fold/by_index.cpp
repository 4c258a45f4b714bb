// Reduction by index: each element is folded into the bin that its index names.
#include "device/fold/by_index.hpp"

#include "device/fold/tuning.hpp"
#include "src/block/bitmap.hpp"
#include "src/fold/fold.hpp"
#include "src/sort/sort.hpp"

namespace rocprim_shim {
namespace {

// Returns a fold with the same operator and output as `fold`, which reads another input.
template <class Fold>
Fold reading(Fold fold, const void* input, Type type) {
    fold.input = input;
    fold.input_type = type;
    return fold;
}

template <class Code>
ExtremumFold<Code> reading(ExtremumFold<Code> fold, const void* input, Type /*type*/) {
    fold.input = input;
    return fold;
}

template <class Fold>
void fold_in_shared_memory(Call& call, const Fold& fold, size_t len, LoadBin bins, BinOutput<Fold> output) {
    const size_t blocks = blocks_to_fill(len, map_tile, tuning::warp_bins_blocks_per_unit);
    auto* const block_totals = call.take<typename Fold::Accumulator>(bins.count * blocks);
    launch(call, blocks, FoldIntoBins<Fold>{fold, bins, len, block_totals});
    launch(call, bins.count, FoldBlockTotals<Fold>{output, block_totals, uint32_t(blocks)});
}

// Sorts the input by bin. Returns the sorted bins, and points the job's input at the sorted copy.
const uint32_t* sort_by_bin(Call& call, FoldJob& job, LoadBin bins) {
    const size_t size = format_of(job.input_type).size;
    uint32_t* const sorted_bins = call.take<uint32_t>(job.len);
    void* const sorted_input = call.take(job.len, size);
    const Call::Scope scope(call);
    uint32_t* const unsorted_bins = call.take<uint32_t>(job.len);
    map(call, job.len, bins, StoreTo<uint32_t>{unsorted_bins});
    SortJob by_bin = SortJob::of_words(sizeof(uint32_t), bit_length(bins.count), Segments::whole(job.len));
    by_bin.keys = Column::of(unsorted_bins, sorted_bins, nullptr, sizeof(uint32_t));
    by_bin.values = Column::of(job.input, sorted_input, nullptr, size);
    sort(call, by_bin);
    job.input = sorted_input;
    return sorted_bins;
}

// The type in which the runs' totals are stored. A sum of 16-bit floats is kept as a `float`, so that it is
// rounded to 16 bits only after the bin's old value has been added.
Type type_of_totals(const FoldJob& job) {
    const Format output = format_of(job.output_type);
    const bool rounds = !is_extremum(job) && output.kind == Kind::Float && output.size == 2;
    return rounds && is_built<float>() ? Type(ROCPRIM_SHIM_F32) : job.output_type;
}

template <class Fold>
void fold_by_sorting(Call& call, FoldJob job, LoadBin bins, BinOutput<Fold> output) {
    if (output.overwrites) for_each(call, bins.count, WriteRunTotal<Fold>{output, nullptr, 0, {}, {}});
    if (job.len == 0) return;
    const uint32_t* const sorted_bins = sort_by_bin(call, job, bins);
    const Segments runs =
        find_runs(call, {sorted_bins, job.len, format_of<uint32_t>()}, /*nans_are_equal=*/false);
    if constexpr (is_same<Fold, FloatProductFold>) {
        // A run's product may be out of the type's range until the bin's old value is multiplied in.
        const Fold sorted_input = reading(output.fold, job.input, job.input_type);
        chunked_reduce(call, FoldRunsIntoBins<Fold>{sorted_input, output, sorted_bins, bins.count}, runs);
    } else {
        // The other folds share the kernels of a plain reduction, which keeps the build short.
        const size_t most_runs = lesser<size_t>(job.len, bins.count + 1);
        job.output_type = type_of_totals(job);
        job.output = call.take(most_runs, format_of(job.output_type).size);
        reduce(call, job, runs);
        const Fold run_totals = reading(output.fold, job.output, job.output_type);
        for_each(call, most_runs, WriteRunTotal<Fold>{output, sorted_bins, bins.count, runs, {run_totals}});
    }
}

void reduce_by_index(Call& call, const rocprim_shim_reduce_by_index_args& args) {
    const FoldJob& job = args.fold;
    check_types(job);
    require_one_for_each_input(args.indices, job);
    require(job.len <= segment_limit && args.bin_count <= segment_limit,
            "there are too many indices or bins");
    const LoadBin bins = {load_integers(args.indices).words, index_limit(args.indices.type, args.bin_count),
                          uint32_t(args.bin_count)};
    with_fold(job, [&](auto fold) {
        using Fold = decltype(fold);
        const BinOutput<Fold> output = {reading(fold, job.output, job.output_type), args.overwrites};
        if (bins.count <= FoldIntoBins<Fold>::max_bins)
            fold_in_shared_memory(call, fold, job.len, bins, output);
        else
            fold_by_sorting(call, job, bins, output);
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_reduce_by_index, reduce_by_index)

}  // namespace rocprim_shim
