// Reduction by index: each element is folded into the bin that its index names.
#include "device/fold/by_index.hpp"

#include <algorithm>

#include "device/fold/by_atomics.hpp"
#include "device/fold/exact_sum.hpp"
#include "device/fold/sorted_rows.hpp"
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
void fold_in_shared_memory(Call& call, const Fold& fold, size_t len, ElementBins bins,
                           BinOutput<Fold> output) {
    const size_t blocks = blocks_to_fill(len, map_tile, tuning::warp_bins_blocks_per_unit);
    auto* const block_totals = call.take<typename Fold::Accumulator>(bins.count * blocks);
    launch(call, blocks, FoldIntoBins<Fold>{fold, bins, len, block_totals});
    launch(call, bins.count, FoldBlockTotals<Fold>{output, block_totals, uint32_t(blocks)});
}

// Returns false, with nothing queued, if the fold has no atomic or the cells are too many for the input.
template <class Fold>
bool fold_by_atomics(Call& call, const Fold& fold, size_t len, ElementBins bins, BinOutput<Fold> output) {
    const auto fold_into = [&](auto cells, size_t most_cells) {
        using Cells = decltype(cells);
        if (cells.count() > most_cells) return false;
        auto* const totals = call.take<typename Cells::Total>(cells.count());
        call.set(totals, 0, cells.count() * sizeof *totals);
        const size_t blocks = blocks_to_fill(len, map_tile, tuning::atomic_blocks_per_unit);
        launch(call, blocks, FoldByAtomics<Fold, Cells>{fold, bins, cells, len, totals});
        for_each(call, bins.count, WriteAtomicTotal<Fold, Cells>{output, cells, totals});
        return true;
    };
    if constexpr (has_atomic<Fold>) {
        return fold_into(CellOfEachBin<typename Fold::Accumulator>{bins.count},
                         greater(len * tuning::atomic_cells_per_index, tuning::atomic_cells_at_least));
    } else if constexpr (is_same<Fold, ArithmeticFold<float, false>>) {
        // The other method sorts one index for each row, however wide the rows are.
        const size_t for_rows = len / bins.width * tuning::atomic_cells_per_index;
        return fold_into(
            CellsOfBands::of(bins.count, uint32_t(len)),
            std::clamp(for_rows, tuning::exact_sum_cells_at_least, tuning::exact_sum_most_cells));
    } else {
        return false;
    }
}

// Returns false, with nothing queued, if the job needs a sort, or if a sort is quicker.
template <class Fold>
bool fold_unsorted(Call& call, const Fold& fold, size_t len, size_t width, LoadBin of_rows,
                   BinOutput<Fold> output) {
    const bool are_rows_cheap_to_sort =
        width >= tuning::sorted_rows_width_from && len >= tuning::sorted_rows_from;
    if (are_rows_cheap_to_sort || len > segment_limit || greater(of_rows.count, 1u) > segment_limit / width)
        return false;
    const ElementBins bins = {of_rows, uint32_t(width), uint32_t(of_rows.count * width)};
    if (bins.count > FoldIntoBins<Fold>::max_bins) return fold_by_atomics(call, fold, len, bins, output);
    fold_in_shared_memory(call, fold, len, bins, output);
    return true;
}

unsigned bits_to_sort(size_t len, uint32_t bin_count) {
    const unsigned bits = bit_length(bin_count);
    const bool is_middling = len >= tuning::whole_bins_from && len <= tuning::whole_bins_up_to;
    return is_middling && bits > 8 ? 32 : bits;
}

// Returns a sort of the bins of `len` indices into `sorted`, which has no values yet.
SortJob sort_of_bins(Call& call, size_t len, LoadBin bins, uint32_t* sorted) {
    uint32_t* const unsorted = call.take<uint32_t>(len);
    map(call, len, bins, StoreTo<uint32_t>{unsorted});
    SortJob by_bin = SortJob::of_words(sizeof(uint32_t), bits_to_sort(len, bins.count), Segments::whole(len));
    by_bin.keys = Column::of(unsorted, sorted, nullptr, sizeof(uint32_t));
    return by_bin;
}

// Sorts the input by bin. Returns the sorted bins, and points the job's input at the sorted copy.
const uint32_t* sort_by_bin(Call& call, FoldJob& job, LoadBin bins) {
    const size_t size = format_of(job.input_type).size;
    uint32_t* const sorted_bins = call.take<uint32_t>(job.len);
    char* const sorted_input = call.take(job.len, size);
    const Call::Scope scope(call);
    SortJob by_bin = sort_of_bins(call, job.len, bins, sorted_bins);
    by_bin.values = Column::of(job.input, sorted_input, nullptr, size);
    sort(call, by_bin);
    job.input = sorted_input;
    return sorted_bins;
}

template <class Fold>
void fold_pieces(Call& call, FoldSortedRows<Fold> level) {
    const size_t width = level.rows.width;
    level.group_rows = for_each_tile_len(level.row_count * width) / block_threads;
    for_each(call, divide_up(level.row_count, level.group_rows) * width, level, level.chunk_rows);
}

template <class Fold>
void fold_rows(Call& call, const Fold& fold, size_t row_count, size_t width, LoadBin bins,
               BinOutput<Fold> output) {
    if (row_count == 0 || bins.count == 0) return;
    uint32_t* const sorted_bins = call.take<uint32_t>(row_count);
    const SortJob by_bin = sort_of_bins(call, row_count, bins, sorted_bins);
    uint32_t* const row_numbers = call.take<uint32_t>(row_count);
    sort_with_indices(call, by_bin, by_bin.segments, {row_numbers, sizeof *row_numbers});

    FoldSortedRows<Fold> level = {{fold, row_numbers, nullptr, width},
                                  uint32_t(row_count),
                                  sorted_bins,
                                  bins.count,
                                  output,
                                  nullptr,
                                  nullptr};
    while (level.row_count > level.chunk_rows) {
        const size_t next_count = 2 * divide_up(level.row_count, level.chunk_rows);
        level.next_bins = call.take<uint32_t>(next_count);
        level.next_totals = call.take<typename Fold::Accumulator>(next_count * width);
        fold_pieces(call, level);
        level.row_count = uint32_t(next_count);
        level.bins = level.next_bins;
        level.rows.earlier_totals = level.next_totals;
    }
    level.next_bins = nullptr;
    level.next_totals = nullptr;
    fold_pieces(call, level);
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
    const size_t row_count = args.indices.len;
    require(
        args.width != 0 && job.len % args.width == 0 && job.len / args.width == row_count && !job.segments,
        "there must be an index for each row of the input, and no segments");
    require(args.width == 1 || !args.overwrites, "rows are always combined with the output");
    require(row_count <= segment_limit && args.bin_count <= segment_limit,
            "there are too many indices or bins");
    const LoadBin bins = {load_integers(args.indices).words, index_limit(args.indices.type, args.bin_count),
                          uint32_t(args.bin_count)};
    with_fold(job, [&](auto fold) {
        using Fold = decltype(fold);
        const BinOutput<Fold> output = {reading(fold, job.output, job.output_type), args.overwrites};
        if (fold_unsorted(call, fold, job.len, args.width, bins, output)) return;
        if (args.width != 1)
            fold_rows(call, fold, row_count, args.width, bins, output);
        else
            fold_by_sorting(call, job, bins, output);
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_reduce_by_index, reduce_by_index)

}  // namespace rocprim_shim
