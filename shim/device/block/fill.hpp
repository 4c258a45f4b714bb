// Computes: copies of a value from the host, and the copy of an array.
// Method: the value travels in the kernel's arguments, so the host need not wait, and the fill can be
//   captured into a graph.
// Shared memory and barriers: none.
#pragma once
#include "device/block/tuning.hpp"
#include "device/core/access.hpp"
#include "device/core/kernel.hpp"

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

}  // namespace rocprim_shim
