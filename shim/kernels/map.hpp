// Element-wise work.
#pragma once
#include "support/call.hpp"

namespace rocprim_shim::kernels {

constexpr unsigned map_items = 8, map_tile = map_items * block_threads;

template <class Load, class Store>
struct Map {
    size_t len;
    Load load;
    Store store;

    __device__ void operator()() const {
        for (size_t tile = blockIdx.x; tile * map_tile < len; tile += gridDim.x) {
            const size_t first = tile * map_tile + threadIdx.x;
            // All loads are issued before a store, which the compiler must assume could change them.
            Load own = load;
            decltype(own(0)) items[map_items] = {};
#pragma unroll
            for (unsigned k = 0; k < map_items; ++k)
                if (first + k * block_threads < len) items[k] = own(first + k * block_threads);
#pragma unroll
            for (unsigned k = 0; k < map_items; ++k)
                if (first + k * block_threads < len) store(first + k * block_threads, items[k]);
        }
    }
};

// Runs `store(i, load(i))` for each i below `len`. A copy of `load` is called with rising i, and may keep
// state.
template <class Load, class Store>
void map(Call& call, size_t len, Load load, Store store) {
    call.launch(lesser(divide_up(len, map_tile), max_blocks), Map<Load, Store>{len, load, store});
}

template <class T>
struct StoreTo {
    T* data;
    SHIM_FN void operator()(size_t i, const T& value) const { data[i] = value; }
};

// Stores the low `size` bytes of each value.
struct StoreLow {
    void* data;
    size_t size;
    __device__ void operator()(size_t i, uint64_t value) const {
        with_word(size, [&](auto word) { static_cast<decltype(word)*>(data)[i] = decltype(word)(value); });
    }
};

// The widest word, of at most 8 bytes, in which elements of `size` bytes at these addresses can be moved.
template <class... Pointers>
size_t widest_word(size_t size, Pointers... pointers) {
    const size_t bits = (size | ... | reinterpret_cast<uintptr_t>(pointers)) | 8;
    return bits & -bits;
}

}  // namespace rocprim_shim::kernels
