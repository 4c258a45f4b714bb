// Computes: for each bin, the fold of the elements whose index names that bin. The fold is a sum of
//   integers, a minimum or a maximum, whose result does not depend on the order of operations.
// Method: atomics on a total for each bin. Atomics on one address are serialised, so two steps come first.
//   Neighbouring lanes that share a bin are combined by a segmented scan. A block also has a cache in shared
//   memory, where the first bin to reach a slot keeps that slot. A busy bin is likely to be first.
// Shared memory: the bin and the total of each slot.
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

// 0 is an identity of both atomics.
template <class Fold>
struct FoldByAtomics {
    using Accumulator = typename Fold::Accumulator;
    using Total = Conditional<sizeof(Accumulator) == 8, AtomicU64, uint32_t>;
    static constexpr LaunchShape shape = {};
    Fold fold;
    ElementBins bins;
    size_t len;
    // A total for each bin, which must be 0 at the launch.
    Total* totals;

    static constexpr unsigned items = tuning::map_items;
    static constexpr unsigned slots = tuning::atomic_slots;

    __device__ void operator()() const {
        // An empty slot has the bin `bins.count`.
        __shared__ uint32_t slot_bins[slots];
        __shared__ Total slot_totals[slots];
        for (unsigned slot = threadIdx.x; slot < slots; slot += block_threads) {
            slot_bins[slot] = bins.count;
            slot_totals[slot] = 0;
        }
        __syncthreads();
        for (size_t begin = blockIdx.x * map_tile; begin < len; begin += size_t(gridDim.x) * map_tile) {
            uint32_t item_bins[items];
            Accumulator values[items];
            load_binned_tile(fold, bins, begin, len, item_bins, values);
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const uint32_t bin = item_bins[k];
                const bool ends_run = join_neighbours(bin, values[k]);
                if (!ends_run || bin == bins.count) continue;
                const uint32_t holder = atomicCAS(&slot_bins[bin % slots], bins.count, bin);
                if (holder == bins.count || holder == bin)
                    combine(&slot_totals[bin % slots], values[k]);
                else
                    combine(&totals[bin], values[k]);
            }
        }
        __syncthreads();
        for (unsigned slot = threadIdx.x; slot < slots; slot += block_threads)
            if (slot_bins[slot] != bins.count) combine(&totals[slot_bins[slot]], slot_totals[slot]);
    }

    __device__ static void combine(Total* total, Total value) {
        if constexpr (is_same<Fold, ExtremumFold<Accumulator>>)
            atomicMax(total, value);
        else
            atomicAdd(total, value);
    }

    // Folds into `value` the values of the earlier lanes in this lane's run of equal bins. Returns whether
    // this lane is the last of its run. Every lane of the wave must call it.
    __device__ bool join_neighbours(uint32_t bin, Accumulator& value) const {
        const uint32_t bin_before = from_lane_before(bin);
        const bool continues = lane() != 0 && bin_before == bin;
        if (!vendor::any_in_wave(continues)) return true;
        const uint32_t heads = vendor::ballot(!continues);
        const unsigned head = bit_length(heads & (all_ones<uint32_t> >> (warp_lanes - 1 - lane()))) - 1;
#pragma unroll 1
        for (unsigned distance = 1; distance < warp_lanes; distance *= 2) {
            const Accumulator earlier = shuffle(value, (lane() - distance) % warp_lanes);
            if (lane() >= head + distance) value = fold(earlier, value);
        }
        return lane() == warp_lanes - 1 || has_bit(heads, lane() + 1);
    }
};

// A `ForEach` body over the bins, which writes each bin's total to the output.
template <class Fold>
struct WriteAtomicTotal {
    BinOutput<Fold> output;
    const typename FoldByAtomics<Fold>::Total* totals;

    __device__ void operator()(size_t bin) const {
        output(bin, output.fold(output.fold.identity(), totals[bin]));
    }
};

}  // namespace rocprim_shim
