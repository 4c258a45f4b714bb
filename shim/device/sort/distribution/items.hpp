// How the kernels of the distribution sort share out a tile: warp-striped. A warp has consecutive elements,
// and takes them 32 at a time. So in a short tile all warps but one are full or empty, and test no index.
#pragma once
#include "device/core/warp.hpp"

namespace rocprim_shim::distribution {

template <unsigned Count>
struct Items {
    static constexpr unsigned warp_len = Count * warp_lanes;
    // The index in the tile of this thread's first item.
    uint32_t first;
    // The elements from the warp's first to the end of the tile. It may be negative.
    int left_for_warp;

    // Every lane of the warp must call it. The optimisation barrier keeps the compiler from working out every
    // item's index before a loop over tiles, and spilling them.
    __device__ static Items of(uint32_t tile_len) {
        const uint32_t warp_begin = vendor::opaque(warp() * warp_len);
        return {warp_begin + lane(), int(tile_len - warp_begin)};
    }

    __device__ uint32_t index(unsigned k) const { return first + k * warp_lanes; }

    // Calls `function(k, exists)` in every lane of a warp that has any items.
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

    // The elements are `Stride` words apart. Items that do not exist become 0.
    template <unsigned Stride = 1, class W>
    __device__ void load(const W* tile, W (&loaded)[Count]) const {
        const W* const own = tile + first * Stride;
#pragma unroll
        for (W& item : loaded) item = 0;
        for_each([&](unsigned k) { loaded[k] = own[k * warp_lanes * Stride]; });
    }
};

}  // namespace rocprim_shim::distribution
