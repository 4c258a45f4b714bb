// Computes: a bitmap of the elements that pass a test, and the number that pass in each tile. It is the first
//   step of a selection, and of the calls on runs of keys.
// Method: a warp reads 512 consecutive elements in 16 coalesced rounds, and takes a ballot of each round. A
//   ballot has the flags of two threads' blocked items, 16 each, and each thread keeps its own half.
// Shared memory and barriers: those of one `block_reduce`.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/tuning.hpp"
#include "device/core/kernel.hpp"

namespace rocprim_shim {

// A thread's flags are one uint16_t of the bitmap.
constexpr unsigned bitmap_items = 16;
constexpr unsigned bitmap_tile = bitmap_items * block_threads;
static_assert(bitmap_tile <= 1 << 16, "an index in a tile must fit a uint16_t");

struct Bitmap {
    // One flag for each element, padded to a whole number of tiles.
    uint16_t* flags;
    // The number of flags set in each tile. A scan then replaces these counts by their
    // inclusive running sums.
    uint32_t* counts;
    // The number of elements.
    uint32_t len;

    SHIM_FN uint32_t tile_count() const { return (len + bitmap_tile - 1) / bitmap_tile; }
    // Bit k is the flag of this thread's blocked item k.
    __device__ uint16_t& thread_flags(uint32_t tile) const {
        return flags[tile * block_threads + threadIdx.x];
    }
    // The number of flags set in all earlier tiles. The counts must have been scanned.
    __device__ uint32_t count_before(uint32_t tile) const { return tile == 0 ? 0 : counts[tile - 1]; }
};

// Appends to `list` the index in the tile of each of this thread's flagged items.
__device__ inline void list_flagged(uint32_t flags, uint16_t* list) {
    while (flags != 0) {
        const unsigned item = __ffs(flags) - 1;
        *list = uint16_t(threadIdx.x * bitmap_items + item);
        ++list;
        // Clears the lowest flag.
        flags &= flags - 1;
    }
}

// Fills the bitmap, with one block for each tile. A `Test` has two steps, so that many loads can be in
// flight. `test.load(i, is_first)` reads the data for element i, and `test.passes(loaded, is_first)` decides
// from that data. `is_first` is whether i is 0.
template <class Test>
struct FillBitmap {
    static constexpr LaunchShape shape = {};
    Bitmap bitmap;
    Test test;

    __device__ void operator()() const {
        const uint32_t first = blockIdx.x * bitmap_tile + warp() * bitmap_items * warp_lanes + lane();
        // The ballot of round k has the flags of lanes 2k and 2k + 1.
        uint32_t kept_ballot = 0;
        const auto vote = [&](unsigned round, bool passes) {
            const uint32_t ballot = vendor::ballot(passes);
            kept_ballot = lane() / 2 == round ? ballot : kept_ballot;
        };

        const bool is_inner_tile = blockIdx.x > 0 && blockIdx.x + 1 < gridDim.x;
        if (is_inner_tile) {
            decltype(test.load(0, false)) loaded[bitmap_items];
#pragma unroll
            for (unsigned k = 0; k < bitmap_items; ++k)
                loaded[k] = test.load(size_t(first) + k * warp_lanes, false);
#pragma unroll
            for (unsigned k = 0; k < bitmap_items; ++k) vote(k, test.passes(loaded[k], false));
        } else {
#pragma unroll tuning::bitmap_edge_loads
            for (unsigned k = 0; k < bitmap_items; ++k) {
                const uint32_t wanted = first + k * warp_lanes;
                const uint32_t i = lesser(wanted, bitmap.len - 1);
                const bool passes = test.passes(test.load(i, i == 0), i == 0);
                vote(k, passes && i == wanted);
            }
        }

        const uint16_t flags = uint16_t(kept_ballot >> (lane() % 2 * bitmap_items));
        bitmap.thread_flags(blockIdx.x) = flags;
        const uint32_t count = block_reduce(uint32_t(__popc(flags)), Add{});
        if (threadIdx.x == 0) bitmap.counts[blockIdx.x] = count;
    }
};

}  // namespace rocprim_shim
