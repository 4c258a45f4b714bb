// Computes: for each bin, the fold of the elements whose index names that bin. The fold is a sum of
//   integers, a minimum, a maximum or the sum of exact_sum.hpp. No result depends on the order of operations.
// Method: atomics on cells, each of which holds a bin's total or a part of that total. Atomics on one address
//   are serialised, so two steps come first. Neighbouring lanes that share a cell are combined by a segmented
//   scan. A block also has a cache in shared memory, where the first cell to reach a slot keeps that slot. A
//   busy cell is likely to be first.
// Shared memory: the cell and the total of each slot.
// Barriers: one after the slots are cleared, and one before they are added to the totals.
#pragma once
#include "device/fold/by_index.hpp"

namespace rocprim_shim {

template <class Fold>
inline constexpr bool has_atomic = false;
template <class A>
inline constexpr bool has_atomic<ArithmeticFold<A, false>> = is_integer<A>;
template <class Code>
inline constexpr bool has_atomic<ExtremumFold<Code>> = true;

// What one element contributes, and to which cell.
template <class Total>
struct Deposit {
    uint32_t cell;
    Total value;
};

// The cells of a fold that has an atomic: one for each bin.
template <class Accumulator>
struct CellOfEachBin {
    using Total = Conditional<sizeof(Accumulator) == 8, AtomicU64, uint32_t>;
    uint32_t bin_count;

    SHIM_FN size_t count() const { return bin_count; }
    __device__ Deposit<Total> deposit(uint32_t bin, Accumulator value) const { return {bin, value}; }
    __device__ Accumulator total_of(const Total* totals, size_t bin) const { return totals[bin]; }
};

// 0 is an identity of both atomics.
template <class Fold, class Cells>
struct FoldByAtomics {
    using Accumulator = typename Fold::Accumulator;
    using Total = typename Cells::Total;
    static constexpr LaunchShape shape = {};
    Fold fold;
    ElementBins bins;
    Cells cells;
    size_t len;
    // A total for each cell, which must be 0 at the launch.
    Total* totals;

    static constexpr unsigned items = tuning::map_items;
    static constexpr unsigned slots = tuning::atomic_slots;
    static constexpr uint32_t no_cell = all_ones<uint32_t>;
    static constexpr bool takes_greatest = is_same<Fold, ExtremumFold<Accumulator>>;

    __device__ void operator()() const {
        __shared__ uint32_t slot_cells[slots];
        __shared__ Total slot_totals[slots];
        for (unsigned slot = threadIdx.x; slot < slots; slot += block_threads) {
            slot_cells[slot] = no_cell;
            slot_totals[slot] = 0;
        }
        __syncthreads();
        for (size_t begin = blockIdx.x * map_tile; begin < len; begin += size_t(gridDim.x) * map_tile) {
            uint32_t item_bins[items];
            Accumulator values[items];
            load_binned_tile(fold, bins, begin, len, item_bins, values);
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                auto [cell, value] = cells.deposit(item_bins[k], values[k]);
                if (item_bins[k] == bins.count) cell = no_cell;
                const bool ends_run = join_neighbours(cell, value);
                if (!ends_run || cell == no_cell) continue;
                const uint32_t holder = atomicCAS(&slot_cells[cell % slots], no_cell, cell);
                if (holder == no_cell || holder == cell)
                    combine(&slot_totals[cell % slots], value);
                else
                    combine(&totals[cell], value);
            }
        }
        __syncthreads();
        for (unsigned slot = threadIdx.x; slot < slots; slot += block_threads)
            if (slot_cells[slot] != no_cell) combine(&totals[slot_cells[slot]], slot_totals[slot]);
    }

    __device__ static void combine(Total* total, Total value) {
        if constexpr (takes_greatest)
            atomicMax(total, value);
        else
            atomicAdd(total, value);
    }

    // Folds into `value` the values of the earlier lanes in this lane's run of equal cells. Returns whether
    // this lane is the last of its run. Every lane of the wave must call it.
    __device__ static bool join_neighbours(uint32_t cell, Total& value) {
        const uint32_t cell_before = from_lane_before(cell);
        const bool continues = lane() != 0 && cell_before == cell;
        if (!vendor::any_in_wave(continues)) return true;
        const uint32_t heads = vendor::ballot(!continues);
        const unsigned head = bit_length(heads & (all_ones<uint32_t> >> (warp_lanes - 1 - lane()))) - 1;
#pragma unroll 1
        for (unsigned distance = 1; distance < warp_lanes; distance *= 2) {
            const Total earlier = shuffle(value, (lane() - distance) % warp_lanes);
            if (lane() >= head + distance) value = takes_greatest ? greater(earlier, value) : earlier + value;
        }
        return lane() == warp_lanes - 1 || has_bit(heads, lane() + 1);
    }
};

// A `ForEach` body over the bins, which writes each bin's total to the output.
template <class Fold, class Cells>
struct WriteAtomicTotal {
    BinOutput<Fold> output;
    Cells cells;
    const typename Cells::Total* totals;

    __device__ void operator()(size_t bin) const {
        output(bin, output.fold(output.fold.identity(), cells.total_of(totals, bin)));
    }
};

}  // namespace rocprim_shim
