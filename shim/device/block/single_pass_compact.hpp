// Computes: the items that pass a test, in order, and their number. This kernel reads each item once, and
//   suits items that fit registers. For elements of any size, for partitions and for several outputs,
//   use compact.hpp.
// Method: single-pass stream compaction. A warp loads its stretch of the tile in coalesced rounds, and keeps
//   it in registers. look_back.hpp gives the number of items that the earlier tiles kept. A ballot of each
//   round then gives each kept item its output position.
// Shared memory: the tile's number, and a count for each warp. The count is first the number of items that
//   the warp keeps, and then the number kept before the warp.
// Barriers: one after the tile's number is written, and one after each form of the counts is written.
#pragma once

#include "device/block/collectives.hpp"
#include "device/block/look_back.hpp"
#include "device/block/tuning.hpp"

namespace rocprim_shim {

struct CompactJob {
    // The number of items, which must not be 0.
    uint32_t len;
    LookBack<uint32_t> look_back;
    // How far ahead of its tile a block prefetches, in elements.
    size_t prefetch_distance;
    uint64_t* count;
};

// A `Source` has
// - `Item`, and `load(index, item)`, which sets the item and returns whether it passes;
// - `store(position, item)`, which writes an item that passed;
// - `prefetch(index)`, which prefetches the memory that `load` reads.
//
// A thread holds `Rounds` items.
template <class Source, unsigned Rounds>
struct SinglePassCompact {
    static constexpr LaunchShape shape = {block_threads, tuning::single_pass_resident_blocks};
    CompactJob job;
    Source source;

    using Item = typename Source::Item;
    static constexpr unsigned rounds = Rounds;
    static constexpr unsigned tile_len = rounds * block_threads;
    static_assert(rounds <= 32, "a thread's flags must fit a word");

    __device__ void operator()() const {
        __shared__ uint32_t tile;
        __shared__ uint32_t warp_counts[block_warps];
        if (threadIdx.x == 0) tile = job.look_back.take_tile();
        __syncthreads();
        const size_t tile_begin = size_t(tile) * tile_len;
        prefetch_inputs<tile_len>(source, tile_begin + job.prefetch_distance, job.len);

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
            if (has_bit(flags, k)) source.store(kept_before + __popc(kept & earlier_lanes), items[k]);
            kept_before += __popc(kept);
        }
    }

    // Loads this thread's items, and returns a mask of the items that pass. In a full tile the addresses
    // differ by constants, and so need no extra registers.
    template <bool IsFull>
    __device__ uint32_t load(size_t first, Item (&items)[rounds]) const {
        uint32_t flags = 0;
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
            const size_t index = first + k * warp_lanes;
            const bool exists = IsFull || uint32_t(index) < job.len;
            const bool passes = source.load(IsFull ? index : lesser(uint32_t(index), job.len - 1), items[k]);
            flags |= uint32_t(passes && exists) << k;
        }
        return flags;
    }

    // Replaces each warp's count by the number of items kept before that warp, in this tile and all earlier
    // tiles. The first warp calls this function, and its lane w handles the count of warp w.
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

}  // namespace rocprim_shim
