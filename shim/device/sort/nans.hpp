// Computes: the steps around a sort that puts NaNs last. Before the sort, every NaN is replaced by the key
//   that sorts last. After the sort, the NaNs get their own bits back.
// Method: the replaced NaNs tie, and the sort is stable. So the n-th NaN after the sort was the n-th NaN
//   before the sort. `MoveNans` saves the NaNs to a list, and later restores them. Each time, a bitmap gives
//   their current positions.
// Shared memory and barriers: `MoveNans` has those of one block scan.
#pragma once
#include "device/block/bitmap.hpp"
#include "device/core/access.hpp"

namespace rocprim_shim {

// A load for `Map` that replaces each NaN by the key that sorts last.
struct LoadWithNansLast {
    LoadWord keys;
    KeyOrder<uint64_t> order;

    __device__ uint64_t operator()(size_t i) const {
        const uint64_t key = keys(i);
        return order.is_nan(key) ? order.last_key() : key;
    }
};

// Saves the NaNs and replaces them by `last_key`, or restores them. A block takes a tile of the bitmap.
struct MoveNans {
    static constexpr LaunchShape shape = {};
    Bitmap nans;
    StoreWord keys;
    StoreWord saved;
    uint64_t last_key;
    bool restores;

    __device__ void operator()() const {
        uint32_t flags = nans.thread_flags(blockIdx.x);
        uint32_t number =
            nans.count_before(blockIdx.x) + block_exclusive_sum<block_threads>(uint32_t(__popc(flags)));
        for (; flags != 0; flags &= flags - 1, ++number) {
            const uint32_t position =
                blockIdx.x * bitmap_tile + threadIdx.x * bitmap_items + __ffs(flags) - 1;
            if (!restores) saved(number, LoadWord{keys.data, keys.size}(position));
            keys(position, restores ? LoadWord{saved.data, saved.size}(number) : last_key);
        }
    }
};

}  // namespace rocprim_shim
