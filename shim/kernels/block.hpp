// Reductions and scans across a block, built on shuffles within groups of 32 lanes, so that they are the same
// code at either wave size. Every thread of the block must make each call.
#pragma once
#include "support/call.hpp"

namespace rocprim_shim::kernels {

constexpr unsigned group_lanes = 32, block_groups = block_threads / group_lanes;

__device__ inline unsigned lane() { return threadIdx.x % group_lanes; }
__device__ inline unsigned group() { return threadIdx.x / group_lanes; }

// Where word `i` lies in shared memory, so that a thread's run of 8 or 16 words meets no bank conflict.
SHIM_FN constexpr unsigned spread(unsigned i) { return i + i / 32; }

template <class T>
__device__ T shuffle(const T& value, unsigned from) {
    struct Words {
        uint32_t at[sizeof(T) / 4];
    };
    Words words = bits_as<Words>(value);
#pragma unroll
    for (uint32_t& word : words.at) word = vendor::shuffle(word, from);
    return bits_as<T>(words);
}

// Reduces each aligned run of `width` lanes, a power of two, into all of them. `op` is commutative.
template <class T, class Op>
__device__ T lanes_reduce(T value, unsigned width, const Op& op) {
    for (unsigned distance = 1; distance < width; distance *= 2)
        value = op(value, shuffle(value, lane() ^ distance));
    return value;
}

// Every thread gets the result. `op` is commutative.
template <class T, class Op>
__device__ T block_reduce(T value, const Op& op) {
    __shared__ T totals[block_groups];
    value = lanes_reduce(value, group_lanes, op);
    if (lane() == 0) totals[group()] = value;
    __syncthreads();
    value = totals[0];
    for (unsigned g = 1; g < block_groups; ++g) value = op(value, totals[g]);
    __syncthreads();
    return value;
}

// Returns `running` joined with the values of the threads before this one, and joins all values to `running`.
template <class T, class Op>
__device__ T block_exclusive_scan(T value, T& running, const Op& op) {
    __shared__ T totals[block_groups];
#pragma unroll
    for (unsigned distance = 1; distance < group_lanes; distance *= 2) {
        const T earlier = shuffle(value, (lane() - distance) % group_lanes);
        if (lane() >= distance) value = op(earlier, value);
    }
    if (lane() == group_lanes - 1) totals[group()] = value;
    const T in_group = shuffle(value, (lane() - 1) % group_lanes);
    __syncthreads();
    T before = running;
#pragma unroll
    for (unsigned g = 0; g < block_groups; ++g) {
        if (g == group()) before = running;
        running = op(running, totals[g]);
    }
    __syncthreads();
    return lane() == 0 ? before : op(before, in_group);
}

struct Add {
    template <class T>
    SHIM_FN T operator()(T a, T b) const {
        return a + b;
    }
};

}  // namespace rocprim_shim::kernels
