// Computes: the reduction and the key of each run of equal keys, given a bitmap of the runs' heads. A head is
//   the first element of a run.
// Method: a segmented scan with head flags within each tile, which finishes the runs that lie inside the
//   tile. A second kernel finishes the runs that cross tiles, from the partial results that the first kernel
//   left. No block waits for another, and the order of operations depends on the heads alone.
// Shared memory: in the first kernel, the tile, the list of its heads, and the memory of a block scan.
// Barriers: one after the tile is loaded, and one after the scan and the list are written.
#pragma once
#include "device/block/bitmap.hpp"
#include "device/block/carry.hpp"
#include "device/block/runs.hpp"
#include "device/core/search.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

template <class Fold>
struct RunReduction {
    Fold fold;
    Bitmap heads;
    // For each tile with a head, the fold of the elements before the tile's first head.
    typename Fold::Accumulator* leading_parts;
    // For each tile, the fold from the tile's last head on. For a tile with no head, it is the fold of the
    // whole tile.
    typename Fold::Accumulator* trailing_parts;
};

template <class Fold>
struct ReduceRunsInTiles {
    using Accumulator = typename Fold::Accumulator;
    static constexpr bool is_wide = sizeof(Accumulator) == 8;
    static constexpr LaunchShape shape = {
        block_threads, is_wide ? tuning::by_key_resident_blocks_64 : tuning::by_key_resident_blocks_32, 0,
        /*has_unit_to_itself=*/is_wide};
    RunReduction<Fold> runs;
    RunKeys keys;

    // For a stretch of elements: their fold from the last head among them on, and the number of heads.
    struct Partial {
        Accumulator total;
        uint32_t heads;
    };

    __device__ void operator()() const {
        __shared__ Accumulator tile[padded(bitmap_tile)];
        __shared__ uint16_t head_list[bitmap_tile];
        const uint32_t head_flags = runs.heads.thread_flags(blockIdx.x);
        load_tile(tile);
        __syncthreads();
        const Partial whole = scan_tile(head_flags, tile, head_list);
        const uint32_t earlier_heads = runs.heads.count_before(blockIdx.x);
        __syncthreads();

        copy_keys(head_list, whole.heads, earlier_heads);
        // Each head but the first ends a run that began in this tile. The scan has left that run's fold at
        // the head's place.
        for (uint32_t head = threadIdx.x + 1; head < whole.heads; head += block_threads)
            runs.fold.write_result(earlier_heads + head - 1, 0, tile[padded(head_list[head])]);
        if (threadIdx.x != 0) return;
        runs.trailing_parts[blockIdx.x] = whole.total;
        if (whole.heads != 0) runs.leading_parts[blockIdx.x] = tile[padded(head_list[0])];
    }

    __device__ void load_tile(Accumulator* tile) const {
        const uint32_t tile_begin = blockIdx.x * bitmap_tile;
        const uint32_t remaining = runs.heads.len - tile_begin;
        runs.fold.with_load([&](auto load) {
            if (remaining >= bitmap_tile) {
                Accumulator loaded[bitmap_items];
#pragma unroll
                for (unsigned k = 0; k < bitmap_items; ++k)
                    loaded[k] = load(size_t(tile_begin) + threadIdx.x + k * block_threads);
#pragma unroll
                for (unsigned k = 0; k < bitmap_items; ++k) tile[padded_striped(k)] = loaded[k];
            } else {
#pragma unroll 1
                for (unsigned i = threadIdx.x; i < bitmap_tile; i += block_threads)
                    tile[padded(i)] = i < remaining ? load(tile_begin + i) : runs.fold.identity();
            }
        });
    }

    // Replaces each element by the fold of the elements since the previous head, not including itself. The
    // place of each head then has the fold of the run that ends there. Also lists the heads, and returns the
    // `Partial` of the whole tile.
    __device__ Partial scan_tile(uint32_t head_flags, Accumulator* tile, uint16_t* head_list) const {
        const Fold& fold = runs.fold;
        const unsigned first_item = padded(threadIdx.x * bitmap_items);
        Accumulator items[bitmap_items];
        Partial partial = {fold.identity(), uint32_t(__popc(head_flags))};
#pragma unroll
        for (unsigned k = 0; k < bitmap_items; ++k) {
            items[k] = tile[first_item + k];
            partial.total = has_bit(head_flags, k) ? items[k] : fold(partial.total, items[k]);
        }

        const auto join = [&](Partial a, Partial b) {
            return Partial{b.heads ? b.total : fold(a.total, b.total), a.heads + b.heads};
        };
        Partial whole = {fold.identity(), 0};
        const Partial earlier = block_exclusive_scan(partial, whole, join);

        Accumulator total = earlier.total;
#pragma unroll
        for (unsigned k = 0; k < bitmap_items; ++k) {
            tile[first_item + k] = total;
            total = has_bit(head_flags, k) ? items[k] : fold(total, items[k]);
        }
        list_flagged(head_flags, head_list + earlier.heads);
        return whole;
    }

    __device__ void copy_keys(const uint16_t* head_list, uint32_t head_count, uint32_t earlier_heads) const {
        constexpr unsigned loads = tuning::by_key_key_loads;
        const uint32_t tile_begin = blockIdx.x * bitmap_tile;
        for (uint32_t first = threadIdx.x; first < head_count; first += loads * block_threads) {
            uint64_t loaded[loads];
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) {
                const uint32_t head = first + k * block_threads;
                if (head < head_count) loaded[k] = keys.load(tile_begin + head_list[head]);
            }
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) {
                const uint32_t head = first + k * block_threads;
                if (head < head_count) keys.store(earlier_heads + head, loaded[k]);
            }
        }
    }
};

// The second kernel. Each warp takes the run that is open at the end of one tile. If that run ends in the
// next tile, or at the end of the data, the warp folds the run's partial results.
template <class Fold>
struct ReduceRunsAcrossTiles {
    static constexpr LaunchShape shape = {};
    RunReduction<Fold> runs;
    uint64_t* run_count;

    __device__ void operator()() const {
        const Fold& fold = runs.fold;
        const uint32_t* counts = runs.heads.counts;
        const uint32_t tile_count = runs.heads.tile_count();
        const uint32_t tile = blockIdx.x * block_warps + warp();
        const bool is_last = tile + 1 == tile_count;
        const uint32_t heads_so_far = tile < tile_count ? counts[tile] : 0;
        const bool run_ends = is_last || (tile < tile_count && counts[tile + 1] != heads_so_far);

        const Carries<Fold> carries = {fold};
        auto share = carries.of(fold.identity());
        if (run_ends) {
            // The run's head is in the first tile whose running count of heads reaches `heads_so_far`.
            uint32_t head_tile = tile;
            if (runs.heads.count_before(tile) == heads_so_far)
                head_tile = uint32_t(lower_bound(LoadFrom<uint32_t>{counts}, tile, heads_so_far));
#pragma unroll tuning::by_key_part_loads
            for (uint32_t part = head_tile + lane(); part <= tile; part += warp_lanes)
                share = carries(share, carries.of(runs.trailing_parts[part]));
            if (!is_last && lane() == warp_lanes - 1)
                share = carries(share, carries.of(runs.leading_parts[tile + 1]));
        }
        const auto total = warp_reduce(carries.rounded(share), warp_lanes, fold);
        if (run_ends && lane() == 0) fold.write_result(heads_so_far - 1, 0, total);
        if (is_last && lane() == 0) *run_count = heads_so_far;
    }
};

}  // namespace rocprim_shim
