// How the kernels of the distribution sort share out a tile among threads: warp-striped. A warp has
// consecutive elements, and takes them 32 at a time. So in a short tile every warp but one is either full or
// empty, and only that one warp needs bounds checks.
#pragma once
#include "device/block/warp.hpp"

namespace rocprim_shim::distribution {

template <unsigned Count>
struct Items {
    static constexpr unsigned warp_len = Count * warp_lanes;
    // The index in the tile of this thread's first item.
    uint32_t first;
    // The number of elements from the warp's first item to the end of the tile. It may be negative.
    int left_for_warp;

    // Every lane of the warp must call it. Without the optimisation barrier, the compiler would compute every
    // item's index before a loop over tiles, and then spill those indices.
    __device__ static Items of(uint32_t tile_len) {
        const uint32_t warp_begin = vendor::opaque(warp() * warp_len);
        return {warp_begin + lane(), int(tile_len - warp_begin)};
    }

    __device__ uint32_t index(unsigned k) const { return first + k * warp_lanes; }

    // Calls `function(k, exists)` for each k in every lane, so that `function` may use ballots and shuffles.
    // A warp with no items makes no calls.
    template <class Function>
    __device__ void for_each_in_step(Function function) const {
        if (left_for_warp >= int(warp_len)) {
#pragma unroll
            for (unsigned k = 0; k < Count; ++k) function(k, true);
        } else if (left_for_warp > 0) {
            const int left = int(vendor::opaque(left_for_warp - lane()));
#pragma unroll
            for (unsigned k = 0; k < Count; ++k) function(k, int(k * warp_lanes) < left);
        }
    }

    // Calls `function(k)` for each item that exists. Every lane of the warp must call it.
    template <class Function>
    __device__ void for_each(Function function) const {
        for_each_in_step([&](unsigned k, bool exists) {
            if (exists) function(k);
        });
    }

    // Loads this thread's items from `tile`, whose elements are `Stride` words apart. Items that do not exist
    // become 0.
    template <unsigned Stride = 1, class W>
    __device__ void load(const W* tile, W (&loaded)[Count]) const {
        const W* const own = tile + first * Stride;
#pragma unroll
        for (W& item : loaded) item = 0;
        for_each([&](unsigned k) { loaded[k] = own[k * warp_lanes * Stride]; });
    }
};

}  // namespace rocprim_shim::distribution
