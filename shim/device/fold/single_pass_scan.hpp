// Computes: a scan of a whole array with any associative operator, which needs no identity and need not
//   commute. The order of operations depends on the length alone.
// Method: a single-pass scan, which reads and writes each element once. A warp takes a stretch of the tile in
//   coalesced rounds, and keeps the stretch in registers. tile_scan.hpp combines the warps, and then the
//   tiles by a look-back.
// Shared memory: the tile's number, and the memory of tile_scan.hpp.
// Barriers: one after the tile's number is written, and those of tile_scan.hpp.
#pragma once
#include "device/block/tuning.hpp"
#include "device/core/kernel.hpp"
#include "device/fold/scan_data.hpp"
#include "device/fold/tile_scan.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// `Data` reads and writes the elements, as `ArrayScanData` does. The kernel uses only the fold's operator,
// and not its loads or stores.
template <class Data, class Fold>
struct SinglePassScan {
    using T = typename Fold::Accumulator;
    static constexpr LaunchShape shape = {block_threads, sizeof(T) <= sizeof(uint64_t)
                                                             ? tuning::single_pass_resident_blocks
                                                             : tuning::single_pass_wide_resident_blocks};
    Data data;
    Fold fold;
    bool is_exclusive;
    // The scan's initial value, which comes before the first element.
    T start;
    LookBack<typename Carries<Fold>::Carry> look_back;
    // How far ahead of its own tile a block prefetches, in elements.
    size_t prefetch_distance;

    using Layout = typename Data::Layout;
    using Items = typename Layout::Items;
    static constexpr unsigned rounds = Layout::rounds;
    static constexpr unsigned width = Layout::width;

    __device__ void operator()() const {
        __shared__ uint32_t tile;
        __shared__ TilePrefixes<Fold> prefixes;
        if (threadIdx.x == 0) tile = look_back.take_tile();
        __syncthreads();
        const size_t tile_begin = size_t(tile) * Layout::tile_len;
        const size_t first = tile_begin + warp() * rounds * Layout::round_len + lane() * width;
        const bool is_full = tile_begin + Layout::tile_len <= data.len;

        Items items[rounds];
        data.load(first, is_full, items);
        // While a block waits in the look-back, it has no loads in flight. Prefetching a later tile into the
        // cache keeps the memory busy meanwhile. It also shortens the later tile's loads, and so the time
        // that other blocks wait for that tile.
        data.prefetch_tile(tile_begin + prefetch_distance);
        const T warp_total = scan_in_warp(items);
        const auto prefix = prefixes.find(fold, look_back, tile, start, warp_total, /*has_head=*/false);
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) prefix.apply(fold, items[k].at);
        if (is_exclusive) shift_by_one(items, prefix.last_result(fold));
        data.store(first, is_full, items);
    }

    // Scans the warp's stretch by itself, and returns its total.
    __device__ T scan_in_warp(Items (&items)[rounds]) const {
        T earlier_rounds = scan_round(items[0].at);
#pragma unroll
        for (unsigned k = 1; k < rounds; ++k) {
            const T round_total = scan_round(items[k].at);
#pragma unroll
            for (unsigned j = 0; j < width; ++j) items[k].at[j] = fold(earlier_rounds, items[k].at[j]);
            earlier_rounds = fold(earlier_rounds, round_total);
        }
        return earlier_rounds;
    }

    __device__ T scan_round(T (&items)[width]) const {
#pragma unroll
        for (unsigned j = 1; j < width; ++j) items[j] = fold(items[j - 1], items[j]);
        const T lane_total = items[width - 1];
        if constexpr (Fold::has_float_sum) {
            return scan_across_lanes(fold, items, lane_total, HeadLanes{});
        } else {
            const T inclusive = warp_inclusive_scan(lane_total, fold);
            const T earlier_lanes = from_lane_before(inclusive);
#pragma unroll
            for (unsigned j = 0; j + 1 < width; ++j)
                items[j] = choose(lane() == 0, items[j], fold(earlier_lanes, items[j]));
            items[width - 1] = inclusive;
            return shuffle(inclusive, warp_lanes - 1);
        }
    }

    // Makes the inclusive results exclusive: each item of the warp gets the result of the item before it, and
    // the first item gets `before_warp`.
    __device__ static void shift_by_one(Items (&items)[rounds], const T& before_warp) {
        T last_of_round_before = before_warp;
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
            Items& vector = items[k];
            // The first lane receives the last lane's result, which the first lane needs in the next round.
            const T rotated = shuffle(vector.at[width - 1], (lane() - 1) % warp_lanes);
#pragma unroll
            for (unsigned j = width - 1; j > 0; --j) vector.at[j] = vector.at[j - 1];
            vector.at[0] = choose(lane() == 0, last_of_round_before, rotated);
            last_of_round_before = rotated;
        }
    }
};

}  // namespace rocprim_shim
