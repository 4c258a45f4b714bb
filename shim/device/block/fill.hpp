// Computes: copies of a value from the host, and the copy of an array.
// Method: the value travels in the kernel's arguments, so the host need not wait, and the fill can be
//   captured into a graph.
// Shared memory and barriers: none.
#pragma once
#include "device/block/tuning.hpp"
#include "device/core/access.hpp"
#include "device/core/kernel.hpp"
#include "device/core/map.hpp"

namespace rocprim_shim {

// The load functor for `Map`, when the value is one word.
template <class W>
struct LoadConstant {
    W value;
    __device__ W operator()(size_t) const { return value; }
};

// Writes up to `capacity` bytes of a value that is not one word. A single thread does the writing.
struct WriteBytes {
    static constexpr LaunchShape shape = {};
    static constexpr size_t capacity = tuning::fill_bytes_per_launch;
    char* to;
    size_t len;
    char bytes[capacity];

    __device__ void operator()() const {
#pragma unroll
        for (unsigned i = 0; i < capacity; ++i)
            if (threadIdx.x == 0 && i < len) to[i] = bytes[i];
    }
};

// A `ForEach` body that copies word i.
struct CopyWord {
    LoadWord input;
    StoreWord output;

    __device__ void operator()(size_t i) const { output(i, input(i)); }
};

// Copies the words from the index `*first` up to the index `len`, in a grid-stride loop.
struct CopyFromIndex {
    static constexpr LaunchShape shape = {};
    const uint32_t* first;
    size_t len;
    LoadWord from;
    StoreWord to;

    __device__ void operator()() const {
        constexpr unsigned items = tuning::map_items;
        for (size_t begin = *first + blockIdx.x * map_tile; begin < len; begin += gridDim.x * map_tile) {
            const auto index_of = [&](unsigned k) { return begin + k * block_threads + threadIdx.x; };
            uint64_t words[items];
            from.load_items([&](unsigned k) { return lesser(index_of(k), len - 1); }, words);
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (index_of(k) < len) to(index_of(k), words[k]);
        }
    }
};

}  // namespace rocprim_shim
