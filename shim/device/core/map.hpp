// Computes: a caller's function of each index in `0..len`.
// Method: a grid-stride loop over tiles, with striped items. block/collectives.hpp defines these terms.
// Shared memory and barriers: none.
//
// For each tile, a thread makes its own copy of the functor, and calls the copy with increasing indices. So
// the functor may keep state, such as the segment that it last saw.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

constexpr unsigned map_tile = tuning::map_items * block_threads;

// Whether the load functor keeps state. With a pure load, a thread repeats its first load in place of any
// that is past the end. The loads then need no branch, so they are in flight together even if each takes
// many instructions.
enum class MapLoad { Stateful, Pure };

// Runs `store(i, load(i))`. Both functors are unrolled for each item, so they should be short.
template <class Load, class Store, unsigned Items = tuning::map_items, MapLoad Kind = MapLoad::Stateful>
struct Map {
    static constexpr LaunchShape shape = {};
    size_t len;
    Load load;
    Store store;

    static constexpr unsigned tile_len = Items * block_threads;

    __device__ void operator()() const {
        for (size_t tile = blockIdx.x; tile * tile_len < len; tile += gridDim.x) {
            const size_t first = tile * tile_len + threadIdx.x;
            if (Kind == MapLoad::Pure && first >= len) return;
            // Issue every load before the first store. The compiler must assume that a store could alias a
            // later load, and so would not reorder the two by itself.
            Load thread_load = load;
            decltype(thread_load(0)) items[Items] = {};
#pragma unroll
            for (unsigned k = 0; k < Items; ++k) {
                const size_t i = first + k * block_threads;
                if constexpr (Kind == MapLoad::Pure)
                    items[k] = thread_load(i < len ? i : first);
                else if (i < len)
                    items[k] = thread_load(i);
            }
#pragma unroll
            for (unsigned k = 0; k < Items; ++k) {
                const size_t i = first + k * block_threads;
                if (i < len) store(i, items[k]);
            }
        }
    }
};

// Runs `body(i)`. The loop is not unrolled, so `body` may be long.
template <class Body>
struct ForEach {
    static constexpr LaunchShape shape = {};
    size_t len;
    // A multiple of `block_threads`.
    unsigned tile_len;
    Body body;

    __device__ void operator()() const {
        for (size_t tile = blockIdx.x; tile * tile_len < len; tile += gridDim.x) {
            const size_t end = lesser((tile + 1) * tile_len, len);
            Body thread_body = body;
#pragma unroll 1
            for (size_t i = tile * tile_len + threadIdx.x; i < end; i += block_threads) thread_body(i);
        }
    }
};

}  // namespace rocprim_shim
