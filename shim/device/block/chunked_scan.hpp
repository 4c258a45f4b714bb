// Computes: a scan of each segment, for any fold but a float sum. This kernel is the second step of the
//   method in chunks.hpp.
// Method: a segmented scan with head flags (Sengupta, Harris, Zhang and Owens, 2007). A block takes its chunk
//   a tile at a time. Each thread folds its blocked items, the block scans those totals, and each thread then
//   scans its items again from the total before it.
// Shared memory and barriers: for each tile, those of segmented_tile.hpp and of one block scan.
#pragma once
#include "device/block/chunks.hpp"
#include "device/block/segmented_tile.hpp"
#include "device/block/tuning.hpp"

namespace rocprim_shim {

// A wider accumulator has fewer items for each thread, so that the tile takes no more shared memory.
SHIM_FN constexpr unsigned chunked_scan_items(size_t accumulator_bytes) {
    const auto fitting = unsigned(tuning::scan_items * sizeof(uint64_t) / accumulator_bytes);
    return lesser(greater(fitting, 1u), tuning::scan_items);
}

template <class Fold, unsigned Items = chunked_scan_items(sizeof(typename Fold::Accumulator))>
struct ChunkedScan {
    static_assert(!Fold::has_float_sum, "the tails are added in another order than the items");
    static constexpr LaunchShape shape = {};
    using Accumulator = typename Fold::Accumulator;
    using Tile = SegmentedTile<Fold, Items>;
    Chunks<Fold> chunks;
    bool is_exclusive;
    // The initial value, which is folded in before the first element of each segment.
    Accumulator start;

    // A summary of some consecutive elements. A head is the first element of a segment. `total` is the fold
    // from the last head onwards, or of all the elements if none is a head.
    struct Partial {
        Accumulator total;
        uint32_t has_head;
    };

    __device__ void operator()() const {
        const size_t chunk_begin = chunks.begin(blockIdx.x);
        const size_t chunk_end = chunks.begin(blockIdx.x + 1);
        size_t segment = first_segment_reaching(chunks.segments, chunk_begin + 1);
        Partial carry = {chunks.fold(start, chunks.carry(segment)), 0};

        for (size_t tile_begin = chunk_begin; tile_begin < chunk_end; tile_begin += Tile::tile_len) {
            const unsigned len = unsigned(lesser<size_t>(chunk_end - tile_begin, Tile::tile_len));
            const Tile tile = {chunks.fold, chunks.segments, chunks.is_reversed, tile_begin, len};
            tile.scan(segment, [&](Accumulator* items, unsigned heads) { scan_items(items, heads, carry); });
        }
    }

    // Replaces this thread's items by their results.
    __device__ void scan_items(Accumulator* items, unsigned heads, Partial& carry) const {
        const Fold& fold = chunks.fold;
        Partial partial = {fold.identity(), heads};
#pragma unroll
        for (unsigned k = 0; k < Items; ++k)
            partial.total = fold(choose(has_bit(heads, k), start, partial.total), items[k]);

        const auto join = [&](Partial a, Partial b) {
            return Partial{choose(b.has_head, b.total, fold(a.total, b.total)), a.has_head | b.has_head};
        };
        Accumulator total = block_exclusive_scan(partial, carry, join).total;

#pragma unroll
        for (unsigned k = 0; k < Items; ++k) {
            const Accumulator before = choose(has_bit(heads, k), start, total);
            total = fold(before, items[k]);
            items[k] = choose(is_exclusive, before, total);
        }
    }
};

}  // namespace rocprim_shim
