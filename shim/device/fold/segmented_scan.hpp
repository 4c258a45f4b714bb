// Computes: a scan of each segment, whose operator needs no identity. A float sum is monotone.
// Method: a single-pass scan with head flags. A head is the first element of a segment. A block takes one
//   tile, and each thread scans its blocked items. tile_scan.hpp then gives the carry from the earlier
//   threads and tiles, which applies only to the items before the thread's first head.
// Shared memory: the tile's number, and the memory of block/segmented_tile.hpp and tile_scan.hpp.
// Barriers: one after the tile's number is written, and the barriers of block/segmented_tile.hpp
//   and tile_scan.hpp.
#pragma once
#include "device/block/chunks.hpp"
#include "device/block/segmented_tile.hpp"
#include "device/block/tuning.hpp"
#include "device/fold/tile_scan.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

template <class Fold, unsigned Items = sizeof(typename Fold::Accumulator) == 4
                                           ? tuning::look_back_scan_items
                                           : tuning::look_back_scan_items / 2>
struct SegmentedScan {
    using Accumulator = typename Fold::Accumulator;
    using Tile = SegmentedTile<Fold, Items>;
    static constexpr LaunchShape shape = {
        block_threads, sizeof(Accumulator) <= sizeof(uint64_t) ? tuning::single_pass_resident_blocks : 0};
    Fold fold;
    Segments segments;
    bool is_reversed;
    bool is_exclusive;
    // The scan's initial value, which comes before the first element of each segment.
    Accumulator start;
    LookBack<typename Carries<Fold>::Carry> look_back;

    __device__ void operator()() const {
        __shared__ uint32_t number;
        if (threadIdx.x == 0) number = look_back.take_tile();
        __syncthreads();
        const size_t begin = size_t(number) * Tile::tile_len;
        const auto len = unsigned(lesser<size_t>(segments.extent - begin, Tile::tile_len));
        size_t segment = first_segment_reaching(segments, begin + 1);
        const Tile tile = {fold, segments, is_reversed, begin, len};
        tile.scan(segment, [&](Accumulator* items, unsigned heads) { scan_items(number, items, heads); });
    }

    // Replaces this thread's items by their results.
    __device__ void scan_items(uint32_t tile, Accumulator* items, unsigned heads) const {
        __shared__ TilePrefixes<Fold> prefixes;
        // From the thread's first head on, the thread's own scan is final. The carries are added to every
        // item of this copy, but only the items before that head are copied back.
        Accumulator carried[Items];
        scan_own_items(items, heads, carried);
        const Accumulator thread_total = carried[Items - 1];

        const HeadLanes head_lanes = {vendor::ballot(heads != 0)};
        const Accumulator warp_total = scan_across_lanes(fold, carried, thread_total, head_lanes);
        const auto prefix = prefixes.find(fold, look_back, tile, start, warp_total, head_lanes.bits != 0);
        if (!head_lanes.any_before_this_lane(0)) prefix.apply(fold, carried);

        const unsigned before_first_head = ~heads & (heads - 1);
#pragma unroll
        for (unsigned k = 0; k < Items; ++k)
            if (has_bit(before_first_head, k)) items[k] = carried[k];
        if (is_exclusive) shift_by_one(items, heads, prefix.last_result(fold));
    }

    // Scans this thread's items, and leaves the results in both `items` and `copy`.
    __device__ void scan_own_items(Accumulator* items, unsigned heads, Accumulator (&copy)[Items]) const {
        copy[0] = choose(has_bit(heads, 0), fold(start, items[0]), items[0]);
#pragma unroll
        for (unsigned k = 1; k < Items; ++k)
            copy[k] = fold(choose(has_bit(heads, k), start, copy[k - 1]), items[k]);
#pragma unroll
        for (unsigned k = 0; k < Items; ++k) items[k] = copy[k];
    }

    // Makes the inclusive results exclusive: each item gets the result of the item before it, and each head
    // gets `start`.
    __device__ void shift_by_one(Accumulator* items, unsigned heads, const Accumulator& before_warp) const {
        Accumulator before = choose(lane() == 0, before_warp, from_lane_before(items[Items - 1]));
#pragma unroll
        for (unsigned k = 0; k < Items; ++k) {
            const Accumulator inclusive = items[k];
            items[k] = choose(has_bit(heads, k), start, before);
            before = inclusive;
        }
    }
};

}  // namespace rocprim_shim
