// Computes: for each bin, the fold of the elements whose index names that bin. The order of operations
//   depends on the indices and the grid alone, so float results are repeatable.
// Method: with few bins, each warp has a total for each bin in shared memory. A warp takes 32 elements at
//   once. The elements among them that share a bin are first combined by pointer jumping (Wyllie, 1979), so
//   no atomic is needed. A second kernel folds the blocks' totals. With many bins, the elements are sorted by
//   bin, and each run of equal bins is reduced, unless by_atomics.hpp can take the job.
// Shared memory: the warps' totals.
// Barriers: a warp barrier after each update of a warp's totals. A block barrier before the block reads all
//   the warps' totals, and another afterwards.
#pragma once
#include "device/block/carry.hpp"
#include "device/block/collectives.hpp"
#include "device/core/map.hpp"
#include "device/core/segments.hpp"
#include "device/core/tuning.hpp"
#include "device/fold/folds.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// Loads the bin of an element. An index that is out of range gives `count`.
struct LoadBin {
    LoadWord indices;
    // An index names a bin only if it is below this limit.
    uint64_t limit;
    uint32_t count;

    __device__ uint32_t of(uint64_t index) const { return index < limit ? uint32_t(index) : count; }
    __device__ uint32_t operator()(size_t i) const { return of(indices(i)); }
};

// The bins of the elements of some rows, where each column of a bin's row is a bin of its own. The
// elements and the bins must each be within `segment_limit`.
struct ElementBins {
    LoadBin of_rows;
    uint32_t width;
    uint32_t count;

    // Sets each `bins[k]` to the bin of the element at `position_of(k)`, or to `count` if it has none.
    template <class PositionOf, unsigned Items>
    __device__ void load_items(PositionOf position_of, uint32_t (&bins)[Items]) const {
        uint32_t rows[Items];
#pragma unroll
        for (unsigned k = 0; k < Items; ++k) rows[k] = uint32_t(position_of(k));
        if (width != 1) {
#pragma unroll
            for (uint32_t& row : rows) row /= width;
        }
        uint64_t indices[Items];
        of_rows.indices.load_items([&](unsigned k) { return rows[k]; }, indices);
#pragma unroll
        for (unsigned k = 0; k < Items; ++k) {
            const uint32_t column = uint32_t(position_of(k)) - rows[k] * width;
            bins[k] = lesser(of_rows.of(indices[k]) * width + column, count);
        }
    }
};

// Loads the bins and the values of this thread's striped items, in the tile that starts at `begin`. An item
// at or past `len` gets the bin `bins.count`.
template <class Fold, unsigned Items>
__device__ void load_binned_tile(const Fold& fold, const ElementBins& bins, size_t begin, size_t len,
                                 uint32_t (&item_bins)[Items], typename Fold::Accumulator (&values)[Items]) {
    const auto tile_len = unsigned(lesser<size_t>(len - begin, Items * block_threads));
    const auto position_of = [&](unsigned k) { return begin + lesser(striped(k), tile_len - 1); };
    fold.with_load([&](auto load) {
#pragma unroll
        for (unsigned k = 0; k < Items; ++k) values[k] = load(position_of(k));
    });
    bins.load_items(position_of, item_bins);
#pragma unroll
    for (unsigned k = 0; k < Items; ++k)
        if (striped(k) >= tile_len) item_bins[k] = bins.count;
}

// Writes a bin's total to the output. Unless `overwrites` is set, the total is first combined with the bin's
// old value.
template <class Fold>
struct BinOutput {
    // A fold whose input and output are both the array of bins.
    Fold fold;
    bool overwrites;

    __device__ void operator()(size_t bin, typename Fold::Accumulator total) const {
        if (!overwrites) {
            if (total == fold.identity()) return;
            total = fold(LoadFoldInput<Fold>{fold}(bin), total);
        }
        fold.write_result(bin, 0, total);
    }
};

template <class Fold>
struct FoldIntoBins {
    using Accumulator = typename Fold::Accumulator;
    static constexpr LaunchShape shape = {};
    static constexpr unsigned max_bins = tuning::warp_bins_bytes / sizeof(Accumulator);
    Fold fold;
    ElementBins bins;
    size_t len;
    // Each block's total of each bin, at `bin * gridDim.x + block`.
    Accumulator* block_totals;

    static constexpr unsigned items = tuning::map_items;

    // A warp's float sum of a bin would build up rounding error. So after this many tiles, the sum is moved
    // to a carry, which is a double.
    static constexpr size_t tiles_per_sweep = Carries<Fold>::is_double ? 4 : all_ones<uint32_t>;

    __device__ void operator()() const {
        __shared__ Accumulator warp_totals[block_warps][max_bins];
        const Carries<Fold> carries = {fold};
        // The carries of this thread's striped bins.
        typename Carries<Fold>::Carry carried[max_bins / block_threads];
#pragma unroll
        for (auto& carry : carried) carry = carries.of(fold.identity());

        const size_t tile_step = size_t(gridDim.x) * map_tile;
        for (size_t first = blockIdx.x * map_tile; first < len; first += tiles_per_sweep * tile_step) {
            fold_tiles(first, lesser(first + tiles_per_sweep * tile_step, len), tile_step,
                       warp_totals[warp()]);
            __syncthreads();
#pragma unroll
            for (unsigned k = 0; k < max_bins / block_threads; ++k) {
                if (striped(k) >= bins.count) continue;
                Accumulator total = warp_totals[0][striped(k)];
#pragma unroll
                for (unsigned other = 1; other < block_warps; ++other)
                    total = fold(total, warp_totals[other][striped(k)]);
                carried[k] = carries(carried[k], carries.of(total));
            }
            __syncthreads();
        }
#pragma unroll
        for (unsigned k = 0; k < max_bins / block_threads; ++k)
            if (striped(k) < bins.count)
                block_totals[striped(k) * gridDim.x + blockIdx.x] = carries.rounded(carried[k]);
    }

    // Sets this warp's totals to the fold of its part of the tiles that begin at `first`, `first + step`, ...
    // below `end`.
    __device__ void fold_tiles(size_t first, size_t end, size_t step, Accumulator* totals) const {
        for (unsigned bin = lane(); bin < bins.count; bin += warp_lanes) totals[bin] = fold.identity();
        vendor::sync_warp();
        for (size_t begin = first; begin < end; begin += step) {
            uint32_t item_bins[items];
            Accumulator values[items];
            load_binned_tile(fold, bins, begin, len, item_bins, values);
#pragma unroll
            for (unsigned k = 0; k < items; ++k) add(item_bins[k], values[k], totals);
        }
    }

    // Adds each lane's value to the warp's total of that lane's bin. Every lane of the wave must call it.
    __device__ void add(uint32_t bin, Accumulator value, Accumulator* totals) const {
        uint32_t peers = vendor::lanes_with_same_byte(bin % 256);
        if (bins.count >= 256) peers &= vendor::lanes_with_same_byte(bin / 256);
        const uint32_t earlier_lanes = (1u << lane()) - 1;
        // The pointer that jumps: one more than the next lane of this bin whose element is not yet folded
        // into `value`. It is 0 if there is no such lane.
        uint32_t next = __ffs(peers & (~earlier_lanes << 1));
        while (vendor::any_in_wave(next != 0)) {
            const unsigned from = (next - 1) % warp_lanes;
            const Accumulator later = shuffle(value, from);
            const uint32_t after_next = shuffle(next, from);
            if (next == 0) continue;
            value = fold(value, later);
            next = after_next;
        }
        const bool is_first_of_bin = (peers & earlier_lanes) == 0;
        if (is_first_of_bin && bin < bins.count) totals[bin] = fold(totals[bin], value);
        vendor::sync_warp();
    }
};

// The second kernel for few bins. A block takes one bin, and folds the first kernel's totals of that bin.
template <class Fold>
struct FoldBlockTotals {
    static constexpr LaunchShape shape = {};
    BinOutput<Fold> output;
    const typename Fold::Accumulator* block_totals;
    uint32_t blocks;

    __device__ void operator()() const {
        auto share = output.fold.identity();
        for (uint32_t block = threadIdx.x; block < blocks; block += block_threads)
            share = output.fold(share, block_totals[blockIdx.x * blocks + block]);
        const auto total = block_reduce(share, output.fold);
        if (threadIdx.x == 0) output(blockIdx.x, total);
    }
};

// A fold over the runs of equal bins after the sort, which writes each result straight to its bin. A float
// product needs this, since the product of a run may not fit the output's type until the bin's old value is
// multiplied in.
template <class Fold>
struct FoldRunsIntoBins : Fold {
    BinOutput<Fold> bin_output;
    const uint32_t* sorted_bins;
    uint32_t bin_count;

    __device__ void write_result(size_t /*run*/, size_t run_begin, typename Fold::Accumulator total) const {
        const uint32_t bin = sorted_bins[run_begin];
        if (bin < bin_count) bin_output(bin, total);
    }
};

// A `ForEach` body over the runs of equal bins, which writes each run's total to its bin. If `sorted_bins` is
// null, the body is over the bins instead, and writes the identity to each bin.
template <class Fold>
struct WriteRunTotal {
    BinOutput<Fold> output;
    const uint32_t* sorted_bins;
    uint32_t bin_count;
    Segments runs;
    LoadFoldInput<Fold> run_totals;

    __device__ void operator()(size_t i) const {
        if (!sorted_bins) return output(i, output.fold.identity());
        if (i >= runs.true_count()) return;
        const uint32_t bin = sorted_bins[runs.begin(i)];
        if (bin < bin_count) output(bin, run_totals(i));
    }
};

}  // namespace rocprim_shim
