// Computes: for each bin, the fold of the rows whose index names that bin, column by column. The order of
//   operations depends on the indices alone, so float results are repeatable.
// Method: the rows' numbers are sorted by bin, and cut into chunks. A piece is the rows of one bin in one
//   chunk. A `ForEach` has a thread for each column of a few rows, which folds the pieces that start there.
//
//   The first and the last piece of a chunk may go on in another chunk. Their totals become the two rows that
//   the chunk leaves to the next launch, which are again sorted by bin. A chunk of one piece leaves its total
//   and an identity. The last launch has one chunk. With chunks of 4:
//
//     launch 1   bins  0 1 2 2 | 2 2 2 2 | 2 3      bin 1 is finished
//     launch 2   bins  0 2 2 2 | 2 3
//     launch 3   bins  0 2 2 3
// Shared memory and barriers: none.
#pragma once
#include "device/block/chunks.hpp"
#include "device/fold/by_index.hpp"

namespace rocprim_shim {

// A fold over one column of the sorted rows.
template <class Fold>
struct FoldOfColumn : Fold {
    static constexpr unsigned loads = tuning::sorted_rows_loads;
    // In the first launch, the number of each row in the input. In later launches, the rows themselves.
    const uint32_t* row_numbers;
    const typename Fold::Accumulator* earlier_totals;
    size_t width;
    size_t column = 0;

    template <class Function>
    __device__ void with_load(Function function) const {
        function([&](size_t row) {
            if (earlier_totals) return earlier_totals[row * width + column];
            return LoadFoldInput<Fold>{*this}(row_numbers[row] * width + column);
        });
    }
};

template <class Fold>
struct FoldSortedRows {
    using Accumulator = typename Fold::Accumulator;
    static constexpr unsigned chunk_rows = tuning::sorted_rows_chunk;
    FoldOfColumn<Fold> rows;
    uint32_t row_count;
    // The bin of each row. A row whose bin is `bin_count` is ignored.
    const uint32_t* bins;
    uint32_t bin_count;
    BinOutput<Fold> output;
    // The next launch's bins and rows. Both are null in the last launch.
    uint32_t* next_bins;
    Accumulator* next_totals;
    // Most rows start no piece. So where threads would be many, a thread looks at a group of this many rows.
    uint32_t group_rows = 1;

    __device__ void operator()(size_t thread) {
        const auto group = uint32_t(thread / rows.width);
        rows.column = thread - group * rows.width;
        const uint32_t group_end = lesser((group + 1) * group_rows, row_count);
        for (uint32_t row = group * group_rows;; row = fold_piece(row)) {
            while (row < group_end && row % chunk_rows != 0 && bins[row - 1] == bins[row]) ++row;
            if (row >= group_end) return;
        }
    }

    // Folds the piece that starts at `row`, and returns the row after that piece.
    __device__ uint32_t fold_piece(uint32_t row) const {
        const uint32_t bin = bins[row];
        const bool starts_chunk = row % chunk_rows == 0;
        const uint32_t chunk = row / chunk_rows;
        const uint32_t chunk_end = lesser((chunk + 1) * chunk_rows, row_count);
        const size_t end = gallop(row + 1, chunk_end, [&](size_t later) { return bins[later] == bin; });
        const bool ends_chunk = end == chunk_end;
        const Accumulator total = fold_strided(rows, row, end, 1u);
        if (next_bins && (starts_chunk || ends_chunk)) {
            if (starts_chunk) pass_on(2 * chunk, bin, total);
            if (ends_chunk) pass_on(2 * chunk + 1, bin, choose(starts_chunk, rows.identity(), total));
        } else if (bin < bin_count) {
            output(bin * rows.width + rows.column, total);
        }
        return uint32_t(end);
    }

    __device__ void pass_on(uint32_t next_row, uint32_t bin, Accumulator total) const {
        if (rows.column == 0) next_bins[next_row] = bin;
        next_totals[next_row * rows.width + rows.column] = total;
    }
};

}  // namespace rocprim_shim
