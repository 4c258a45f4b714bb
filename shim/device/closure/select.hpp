// Computes: the outputs of the items that pass a closure's test, in order, and their number.
// Method: single-pass stream compaction. A warp loads its stretch of the tile in coalesced rounds, and
//   keeps it in registers. look_back.hpp gives the number that the earlier tiles kept, and a ballot of each
//   round then gives each kept item its place.
// Shared memory: the tile's number, and a count for each warp: first its own, and then that before it.
// Barriers: one after each of those is written.
#pragma once
#include "device/closure/closure.hpp"
#include "device/core/block.hpp"
#include "device/fold/look_back.hpp"

namespace rocprim_shim {

// One word of an item is its flag, which needs no register of its own.
SHIM_FN constexpr unsigned select_rounds_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::closure_select_rounds, shape.item_bytes - sizeof(uint32_t));
}

struct SelectItemsJob {
    // Not 0.
    uint32_t len;
    LookBack<uint32_t> look_back;
    // In elements.
    size_t prefetch_distance;
    uint64_t* count;
};

template <class Closure>
struct SelectItems {
    static constexpr LaunchShape shape = {block_threads, tuning::single_pass_resident_blocks};
    SelectItemsJob job;
    Closure closure;

    using Item = typename Closure::Item;
    static constexpr unsigned rounds = select_rounds_of(Closure::shape);
    static constexpr unsigned tile_len = rounds * block_threads;
    static_assert(rounds <= 32, "a thread's flags must fit a word");

    __device__ void operator()() const {
        __shared__ uint32_t tile;
        __shared__ uint32_t warp_counts[block_warps];
        if (threadIdx.x == 0) tile = job.look_back.take_tile();
        __syncthreads();
        const size_t tile_begin = size_t(tile) * tile_len;
        prefetch_inputs<tile_len>(closure, tile_begin + job.prefetch_distance, job.len);

        Item items[rounds];
        const size_t first = tile_begin + warp() * rounds * warp_lanes + lane();
        const bool is_full = tile_begin + tile_len <= job.len;
        const uint32_t flags = is_full ? load<true>(first, items) : load<false>(first, items);
        const uint32_t warp_count = warp_reduce(uint32_t(__popc(flags)), warp_lanes, Add{});
        if (lane() == 0) warp_counts[warp()] = warp_count;
        __syncthreads();
        if (warp() == 0) counts_to_prefixes(tile, warp_counts);
        __syncthreads();

        const uint32_t earlier_lanes = (1u << lane()) - 1;
        uint32_t kept_before = warp_counts[warp()];
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
            const uint32_t kept = vendor::ballot(has_bit(flags, k));
            if (has_bit(flags, k)) closure.store(kept_before + __popc(kept & earlier_lanes), items[k], 0);
            kept_before += __popc(kept);
        }
    }

    // It gives a bit for each item that passes. In a full tile the addresses differ by constants, and so take
    // no registers.
    template <bool IsFull>
    __device__ uint32_t load(size_t first, Item (&items)[rounds]) const {
        uint32_t flags = 0;
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
            const size_t index = first + k * warp_lanes;
            const bool exists = IsFull || uint32_t(index) < job.len;
            items[k] = closure.load(IsFull ? index : lesser(uint32_t(index), job.len - 1));
            flags |= uint32_t(closure.test(items[k], items[k]) && exists) << k;
        }
        return flags;
    }

    // For the first warp. Lane w looks after warp w.
    __device__ void counts_to_prefixes(uint32_t tile, uint32_t* warp_counts) const {
        const bool has_warp = lane() < block_warps;
        const uint32_t count = has_warp ? warp_counts[lane()] : 0;
        const uint32_t inclusive = warp_inclusive_scan(count, Add{});
        const uint32_t tile_count = shuffle(inclusive, block_warps - 1);
        const uint32_t earlier_tiles = job.look_back.earlier_tiles(tile, tile_count, 0, Add{}).joined(Add{});
        if (has_warp) warp_counts[lane()] = earlier_tiles + inclusive - count;
        if (lane() == 0 && tile + 1 == gridDim.x) *job.count = earlier_tiles + tile_count;
    }
};

namespace closures {

template <class Closure>
__device__ SelectItems<Closure> select_items(const SelectItemsJob& job, const Closure& closure) {
    return {job, closure};
}

}  // namespace closures

SHIM_CLOSURE_KERNEL(select_items, SelectItemsJob)

}  // namespace rocprim_shim
