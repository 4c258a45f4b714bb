// Computes: something for each index below a length.
// Method: a grid-stride loop over tiles, with striped items.
// Shared memory and barriers: none.
//
// A thread works on a copy of its function for each tile, and calls it with rising indices. So the function
// may keep state, such as the segment that it last saw.
#pragma once
#include "device/core/kernel.hpp"

namespace rocprim_shim {

constexpr unsigned map_tile = tuning::map_items * block_threads;

// A pure load keeps no state. Past the end, a thread then repeats its first load. With no branch around them,
// even long loads are in flight together.
enum class MapLoad { Stateful, Pure };

// Runs `store(i, load(i))`. The code of both is repeated for each item, so they should be short.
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
            // All loads are issued before a store, which the compiler must assume could change them.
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

// Runs `body(i)`. Its code appears once, so it may be long.
template <class Body>
struct ForEach {
    static constexpr LaunchShape shape = {};
    size_t len;
    Body body;

    __device__ void operator()() const {
        for (size_t tile = blockIdx.x; tile * map_tile < len; tile += gridDim.x) {
            const size_t end = lesser((tile + 1) * map_tile, len);
            Body thread_body = body;
#pragma unroll 1
            for (size_t i = tile * map_tile + threadIdx.x; i < end; i += block_threads) thread_body(i);
        }
    }
};

}  // namespace rocprim_shim
