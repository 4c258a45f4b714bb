// Computes: copies of a value from the host.
// Method: the value travels in the kernel's arguments, which need no wait and can be captured into a graph.
// Shared memory and barriers: none.
#pragma once
#include "device/core/kernel.hpp"

namespace rocprim_shim {

// For `Map`, where the value is one word.
template <class W>
struct LoadConstant {
    W value;
    __device__ W operator()(size_t) const { return value; }
};

// One thread writes a part of a longer value.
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

}  // namespace rocprim_shim
