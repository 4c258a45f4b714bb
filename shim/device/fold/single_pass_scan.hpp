// Computes: a scan of a whole array with any associative operator, which need not commute. The input may be
//   the output. The order of operations depends on the length alone.
// Method: a single-pass scan, which reads and writes each element once. A warp takes a stretch of the tile in
//   rounds of one 16-byte vector for each lane, and keeps it in registers. The block scans the warps' totals,
//   and look_back.hpp gives the fold of the earlier tiles.
// Shared memory: the tile's number, and a value for each warp: first its total, and then its prefix.
// Barriers: one after each of those is written.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/vectors.hpp"
#include "device/fold/look_back.hpp"

namespace rocprim_shim {

// The tiles are folded one after another as a `Carry`. For floats that is a double, or the error would grow
// with the length.
template <class T, class Op, class Carry = T>
struct SinglePassScan {
    static constexpr unsigned threads = block_threads;
    static constexpr LaunchShape shape = {threads, tuning::single_pass_resident_blocks};
    const T* input;
    T* output;
    size_t len;
    Op op;
    T identity;
    bool is_exclusive;
    // What the scan starts from: the identity, if it is inclusive.
    T start;
    LookBack<Carry> look_back;
    // In elements.
    size_t prefetch_distance;

    static constexpr unsigned warps = threads / warp_lanes;
    static constexpr unsigned rounds = tuning::single_pass_vectors;
    static constexpr unsigned width = vector_bytes / sizeof(T);
    static constexpr unsigned round_len = warp_lanes * width;
    static constexpr unsigned tile_len = warps * rounds * round_len;
    static_assert(vector_bytes % sizeof(T) == 0);

    struct alignas(vector_bytes) Items {
        T at[width];
    };

    __device__ void operator()() const {
        __shared__ uint32_t tile;
        __shared__ T warp_values[warps];
        if (threadIdx.x == 0) tile = look_back.take_tile();
        __syncthreads();
        const size_t tile_begin = size_t(tile) * tile_len;
        const size_t first = tile_begin + warp() * rounds * round_len + lane() * width;
        const bool is_full = tile_begin + tile_len <= len;

        Items items[rounds];
        load(first, is_full, items);
        prefetch_tile(tile_begin + prefetch_distance);
        const T warp_total = scan_in_warp(items);
        if (lane() == 0) warp_values[warp()] = warp_total;
        __syncthreads();
        if (warp() == 0) totals_to_prefixes(tile, warp_values);
        __syncthreads();

        const T prefix = warp_values[warp()];
#pragma unroll
        for (Items& vector : items) {
#pragma unroll
            for (T& item : vector.at) item = op(prefix, item);
        }
        store(first, is_full, items);
    }

    // While a block waits for the tiles before it, it has no loads in flight. Fetching a later tile into the
    // cache keeps the memory busy meanwhile, and makes that tile's own loads, and so the waits for it, short.
    __device__ void prefetch_tile(size_t begin) const {
        constexpr unsigned line_len = cache_line_bytes / sizeof(T);
#pragma unroll
        for (unsigned offset = 0; offset < tile_len; offset += threads * line_len) {
            const unsigned in_tile = offset + threadIdx.x * line_len;
            if (in_tile < tile_len && begin + in_tile < len) vendor::prefetch(input + begin + in_tile);
        }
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

            T before = lane() == 0 ? earlier_rounds : op(earlier_rounds, earlier_lanes);
#pragma unroll
            for (T& item : vector.at) {
                const T after = op(before, item);
                item = is_exclusive ? before : after;
                before = after;
            }
            earlier_rounds = op(earlier_rounds, shuffle(inclusive, warp_lanes - 1));
        }
        return earlier_rounds;
    }

    // For the first warp. Lane w looks after warp w.
    __device__ void totals_to_prefixes(uint32_t tile, T* warp_values) const {
        const bool has_warp = lane() < warps;
        const T inclusive = warp_inclusive_scan(has_warp ? warp_values[lane()] : identity, op);
        const T earlier_warps = from_lane_before(inclusive);
        const T tile_total = shuffle(inclusive, warps - 1);
        const T earlier_tiles =
            T(look_back.exclusive_prefix(tile, Carry(tile_total), Carry(start), Carry(identity), op));
        if (has_warp) warp_values[lane()] = lane() == 0 ? earlier_tiles : op(earlier_tiles, earlier_warps);
    }

    __device__ static bool is_aligned(const T* data) {
        return reinterpret_cast<uintptr_t>(data) % vector_bytes == 0;
    }

    // Past the end, the items are the identity.
    __device__ void load(size_t first, bool is_full, Items (&items)[rounds]) const {
        const T* const from = input + first;
        if (is_full && is_aligned(input)) {
#pragma unroll
            for (unsigned k = 0; k < rounds; ++k)
                items[k] = *reinterpret_cast<const Items*>(from + k * round_len);
            return;
        }
        const unsigned left = left_from(first);
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j)
                items[k].at[j] = k * round_len + j < left ? from[k * round_len + j] : identity;
        }
    }

    __device__ void store(size_t first, bool is_full, const Items (&items)[rounds]) const {
        T* const to = output + first;
        if (is_full && is_aligned(output)) {
#pragma unroll
            for (unsigned k = 0; k < rounds; ++k) *reinterpret_cast<Items*>(to + k * round_len) = items[k];
            return;
        }
        const unsigned left = left_from(first);
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j)
                if (k * round_len + j < left) to[k * round_len + j] = items[k].at[j];
        }
    }

    // The elements from `first` on, up to a tile's worth.
    __device__ unsigned left_from(size_t first) const {
        return unsigned(lesser<size_t>(len - lesser(first, len), tile_len));
    }
};

}  // namespace rocprim_shim
