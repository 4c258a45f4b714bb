// Computes: a scan of a whole array with any associative operator, which need not commute. The order of
//   operations depends on the length alone.
// Method: a single-pass scan, which reads and writes each element once. A warp takes a stretch of the tile in
//   coalesced rounds, and keeps it in registers. The block scans the warps' totals, and look_back.hpp gives
//   the fold of the earlier tiles.
// Shared memory: the tile's number, and a value for each warp: first its total, and then its prefix.
// Barriers: one after each of those is written.
#pragma once
#include "device/core/kernel.hpp"
#include "device/fold/look_back.hpp"
#include "device/fold/scan_data.hpp"

namespace rocprim_shim {

// `Data` reads and writes the elements, as `ArrayScanData` does.
//
// The tiles are folded one after another as a `Carry`. For floats that is a double, or the error would grow
// with the length.
template <class Data, class Op, class Carry = typename Data::Item>
struct SinglePassScan {
    using T = typename Data::Item;
    static constexpr LaunchShape shape = {block_threads, sizeof(T) <= sizeof(uint64_t)
                                                             ? tuning::single_pass_resident_blocks
                                                             : tuning::single_pass_wide_resident_blocks};
    Data data;
    Op op;
    T identity;
    bool is_exclusive;
    // What the scan starts from: the identity, if it is inclusive.
    T start;
    LookBack<Carry> look_back;
    // In elements.
    size_t prefetch_distance;

    using Layout = typename Data::Layout;
    using Items = typename Layout::Items;
    static constexpr unsigned warps = block_warps;
    static constexpr unsigned rounds = Layout::rounds;
    static constexpr unsigned width = Layout::width;

    __device__ void operator()() const {
        __shared__ uint32_t tile;
        __shared__ T warp_values[warps];
        if (threadIdx.x == 0) tile = look_back.take_tile();
        __syncthreads();
        const size_t tile_begin = size_t(tile) * Layout::tile_len;
        const size_t first = tile_begin + warp() * rounds * Layout::round_len + lane() * width;
        const bool is_full = tile_begin + Layout::tile_len <= data.len;

        Items items[rounds];
        data.load(first, is_full, identity, items);
        // While a block waits for the tiles before it, it has no loads in flight. Fetching a later tile into
        // the cache keeps the memory busy meanwhile, and shortens that tile's loads, and so the waits for it.
        data.prefetch_tile(tile_begin + prefetch_distance);
        const T warp_total = scan_in_warp(items);
        if (lane() == 0) warp_values[warp()] = warp_total;
        __syncthreads();
        if (warp() == 0) totals_to_prefixes(tile, warp_values);
        __syncthreads();

        const T prefix = warp_values[warp()];
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j) items[k].at[j] = op(prefix, items[k].at[j]);
        }
        data.store(first, is_full, items);
    }

    // Scans the warp's stretch by itself, and returns its total.
    __device__ T scan_in_warp(Items (&items)[rounds]) const {
        T earlier_rounds = identity;
#pragma unroll
        for (Items& vector : items) {
            T lane_total = vector.at[0];
#pragma unroll
            for (unsigned j = 1; j < width; ++j) lane_total = op(lane_total, vector.at[j]);
            const T inclusive = warp_inclusive_scan(lane_total, op);
            const T earlier_lanes = from_lane_before(inclusive);

            T before = choose(lane() == 0, earlier_rounds, op(earlier_rounds, earlier_lanes));
#pragma unroll
            for (unsigned j = 0; j < width; ++j) {
                const T after = op(before, vector.at[j]);
                vector.at[j] = choose(is_exclusive, before, after);
                before = after;
            }
            earlier_rounds = op(earlier_rounds, shuffle(inclusive, warp_lanes - 1));
        }
        return earlier_rounds;
    }

    // For the first warp. Lane w looks after warp w.
    __device__ void totals_to_prefixes(uint32_t tile, T* warp_values) const {
        const bool has_warp = lane() < warps;
        T warp_total = identity;
        if (has_warp) warp_total = warp_values[lane()];
        const T inclusive = warp_inclusive_scan(warp_total, op);
        const T earlier_warps = from_lane_before(inclusive);
        const T tile_total = shuffle(inclusive, warps - 1);
        const T earlier_tiles =
            T(look_back.exclusive_prefix(tile, Carry(tile_total), Carry(start), Carry(identity), op));
        if (has_warp)
            warp_values[lane()] = choose(lane() == 0, earlier_tiles, op(earlier_tiles, earlier_warps));
    }
};

}  // namespace rocprim_shim
