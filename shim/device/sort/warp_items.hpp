// How the kernels that order a tile by digit share out a tile among threads: warp-striped. A warp has
// consecutive elements, and takes them 32 at a time. So in a short tile every warp but one is either full or
// empty, and only that one warp needs bounds checks.
#pragma once
#include "device/block/warp.hpp"
#include "device/sort/column.hpp"

namespace rocprim_shim {

template <unsigned Count>
struct WarpItems {
    static constexpr unsigned warp_len = Count * warp_lanes;
    // The index in the tile of this thread's first item.
    uint32_t first;
    // The number of elements from the warp's first item to the end of the tile. It may be negative.
    int left_for_warp;

    // Every lane of the warp must call it. Without the optimisation barrier, the compiler would compute every
    // item's index before a loop over tiles, and then spill those indices.
    __device__ static WarpItems of(uint32_t tile_len) {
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

    // Calls `function(k)` for each k if the warp has any items, for a step that does no harm past the tile's
    // end. This form has far fewer branches. Clang stops inlining a kernel's functions past 1100 basic
    // blocks.
    template <class Function>
    __device__ void for_all(Function function) const {
        if (left_for_warp <= 0) return;
#pragma unroll
        for (unsigned k = 0; k < Count; ++k) function(k);
    }

    // Loads this thread's items from `tile`, whose elements are `Stride` words apart. Items that do not exist
    // become 0.
    template <unsigned Stride = 1, class W, class Item>
    __device__ void load(const W* tile, Item (&loaded)[Count]) const {
        const W* const own = tile + first * Stride;
#pragma unroll
        for (Item& item : loaded) item = 0;
        for_each([&](unsigned k) { loaded[k] = own[k * warp_lanes * Stride]; });
    }
};

// Loads one word of each of this thread's values, from a tile that starts at `begin`. A null input stands for
// the elements' indices.
template <unsigned Count, class Part>
__device__ void load_values(const WarpItems<Count>& items, const Column& values, uint32_t begin, Part part,
                            typename Part::Word (&loaded)[Count]) {
    if (values.input)
        items.template load<Part::stride>(part.input(values) + size_t(begin) * Part::stride, loaded);
    else
        items.for_all([&](unsigned k) { loaded[k] = part.word == 0 ? begin + items.index(k) : 0; });
}

}  // namespace rocprim_shim
