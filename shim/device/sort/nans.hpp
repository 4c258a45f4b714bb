// Computes: keys in which every NaN is the key that sorts last, and the NaNs' own bits again afterwards.
// Method: those NaNs tie, and a sort is stable. So the n-th NaN after it was the n-th before it. `MoveNans`
//   saves them to a list and restores them, by a bitmap of where they are at the time.
// Shared memory and barriers: `MoveNans` has those of one block scan.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "device/select/bitmap.hpp"

namespace rocprim_shim {

// For `Map`.
struct LoadWithNansLast {
    LoadWord keys;
    KeyOrder<uint64_t> order;

    __device__ uint64_t operator()(size_t i) const {
        const uint64_t key = keys(i);
        return order.is_nan(key) ? order.last_key() : key;
    }
};

// A block for each tile of the bitmap.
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

// For `ForEach` result of a top-k, whose indices say where its NaNs came from.
struct RestoreTopNan {
    Segments segments;
    size_t per_segment;
    LoadWord input;
    KeyOrder<uint64_t> order;
    StoreWord keys;
    LoadWord indices;

    __device__ void operator()(size_t result) const {
        if (!order.is_nan(LoadWord{keys.data, keys.size}(result))) return;
        keys(result, input(segments.begin(result / per_segment) + indices(result)));
    }
};

}  // namespace rocprim_shim
