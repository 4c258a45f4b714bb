// Reductions into the bins that indices name.
#include "device/fold/by_index.hpp"

#include "fold.hpp"
#include "selection.hpp"
#include "sort/job.hpp"

namespace rocprim_shim {
namespace {

// The same operator and output, on another input.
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

// Gives the sorted bins, and points the job at its input in their order.
const uint32_t* sort_by_bin(Call& call, FoldJob& job, LoadBin bins) {
    const size_t size = format_of(job.input_type).size;
    uint32_t* const sorted_bins = call.take<uint32_t>(job.len);
    void* const sorted_input = call.take(job.len, size);
    const Call::Scope scope(call);
    uint32_t* const unsorted_bins = call.take<uint32_t>(job.len);
    map(call, job.len, bins, StoreTo<uint32_t>{unsorted_bins});
    SortJob by_bin = {};
    by_bin.key = format_of<uint32_t>();
    by_bin.bits = {0, bit_length(bins.count)};
    by_bin = by_bin.of_rows(1, job.len);
    by_bin.keys = Column::of(unsorted_bins, sorted_bins, nullptr, sizeof(uint32_t));
    by_bin.values = Column::of(job.input, sorted_input, nullptr, size);
    sort_words(call, by_bin);
    job.input = sorted_input;
    return sorted_bins;
}

// A sum of 16-bit floats is rounded to them only once the output's old value is in it.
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
    const Segments runs = find_runs(call, {sorted_bins, job.len, ROCPRIM_SHIM_U32});
    if constexpr (is_same<Fold, FloatProductFold>) {
        // A run's product may be out of the type's range until the bin's old value is in it.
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

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_reduce_by_index(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 rocprim_shim_numbers indices,
                                                 const rocprim_shim_fold_args* args, size_t bin_count,
                                                 uint32_t overwrites) {
    return run(queue, scratch, [&](Call& call) {
        const FoldJob& job = *args;
        check_types(job);
        require(!job.segments && job.len == indices.len,
                "the indices must match the input, with no segments");
        require(job.len <= segment_limit && bin_count <= segment_limit, "there are too many indices or bins");
        const LoadBin bins = {load_integers(indices).words, index_limit(indices.type, bin_count),
                              uint32_t(bin_count)};
        with_fold(job, [&](auto fold) {
            using Fold = decltype(fold);
            const BinOutput<Fold> output = {reading(fold, job.output, job.output_type), overwrites != 0};
            if (bin_count <= FoldIntoBins<Fold>::max_bins)
                fold_in_shared_memory(call, fold, job.len, bins, output);
            else
                fold_by_sorting(call, job, bins, output);
        });
    });
}
