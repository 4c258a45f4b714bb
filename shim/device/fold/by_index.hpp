// Computes: for each bin, the fold of the elements whose index names it. The order of operations depends on
//   the indices and the grid alone, so float results are repeatable.
// Method: with few bins, each warp has a total for each in shared memory. Of the 32 elements that it takes at
//   once, those of one bin are first joined by pointer jumping (Wyllie, 1979), so no atomic is needed. A
//   second kernel folds the blocks' totals. With many bins, the elements are sorted by bin and reduced.
// Shared memory: the warps' totals.
// Barriers: a warp has one after each update of its totals. The block has one before it reads them all, and
//   one after.
#pragma once
#include "device/core/block.hpp"
#include "device/core/map.hpp"
#include "device/core/segments.hpp"
#include "device/fold/carry.hpp"
#include "device/fold/folds.hpp"

namespace rocprim_shim {

// Each element's bin. An index that names none gives `count`.
struct LoadBin {
    LoadWord indices;
    // Of the indices that name a bin.
    uint64_t limit;
    uint32_t count;

    __device__ uint32_t of(uint64_t index) const { return index < limit ? uint32_t(index) : count; }
    __device__ uint32_t operator()(size_t i) const { return of(indices(i)); }
};

template <class Fold>
struct BinOutput {
    // It reads the output, and writes it.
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
    LoadBin bins;
    size_t len;
    // For each bin in turn, one for each block.
    Accumulator* block_totals;

    static constexpr unsigned items = tuning::map_items;

    // A warp's float sum of a bin would drift, so after this many tiles it is moved to a carry.
    static constexpr size_t tiles_per_sweep = Carries<Fold>::is_double ? 4 : all_ones<uint32_t>;

    __device__ void operator()() const {
        __shared__ Accumulator warp_totals[block_warps][max_bins];
        const Carries<Fold> carries = {fold};
        // For this thread's striped bins.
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

    // Sets this warp's totals to those of its part of the tiles that begin at `first`, `first + step`, ...
    __device__ void fold_tiles(size_t first, size_t end, size_t step, Accumulator* totals) const {
        for (unsigned bin = lane(); bin < bins.count; bin += warp_lanes) totals[bin] = fold.identity();
        vendor::sync_warp();
        for (size_t begin = first; begin < end; begin += step) {
            const auto tile_len = unsigned(lesser<size_t>(len - begin, map_tile));
            const auto position_of = [&](unsigned k) { return begin + lesser(striped(k), tile_len - 1); };
            uint64_t indices[items];
            bins.indices.load_items(position_of, indices);
            Accumulator values[items];
            fold.with_load([&](auto load) {
#pragma unroll
                for (unsigned k = 0; k < items; ++k) values[k] = load(position_of(k));
            });
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                add(striped(k) < tile_len ? bins.of(indices[k]) : bins.count, values[k], totals);
        }
    }

    // Every lane of the wave must call it.
    __device__ void add(uint32_t bin, Accumulator value, Accumulator* totals) const {
        uint32_t peers = vendor::lanes_with_same_byte(bin % 256);
        if (bins.count >= 256) peers &= vendor::lanes_with_same_byte(bin / 256);
        const uint32_t earlier_lanes = (1u << lane()) - 1;
        // One more than the next lane of this bin that `value` does not have yet, or 0.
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

// A block for each bin.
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

// A fold of the runs of the sorted bins, whose results go straight to their bins. A product needs this, since
// the product of a run alone may not fit the output's type.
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

// For `ForEach` run of the sorted bins. With no `sorted_bins`, it is for each bin, and gives it the identity.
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
