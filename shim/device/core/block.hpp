// Operations across a block of `block_threads` threads, and the two ways to share out its tile.
//
// A tile is the elements that a block works on at once, and a thread's share of them are its items.
// - Striped: item k of thread t is element k * block_threads + t. Access to global memory coalesces.
// - Blocked: a thread's items are consecutive, so that it can scan or merge them by itself.
#pragma once
#include "device/core/warp.hpp"
#include "device/tuning.hpp"

namespace rocprim_shim {

constexpr unsigned block_warps = block_threads / warp_lanes;

// The element of the tile that is this thread's striped item.
__device__ inline unsigned striped(unsigned item) { return item * block_threads + threadIdx.x; }

// Where word `index` of a tile lies in shared memory. A word of padding after each 32 puts the threads'
// blocked items, 8 or 16 each, in different banks.
SHIM_FN constexpr unsigned padded(unsigned index) {
    constexpr unsigned banks = 32;
    return index + index / banks;
}

// The same as `padded(striped(item))`, in a form that leaves the item's part as a constant.
__device__ inline unsigned padded_striped(unsigned item) {
    return padded(threadIdx.x) + padded(item * block_threads);
}

// Every thread of the block must call it, and each gets the result. `op` is commutative.
//
// Shared memory: a value for each warp. Barriers: one before those are read, and one so that the next call
// may overwrite them.
template <class T, class Op>
__device__ T block_reduce(T value, const Op& op) {
    __shared__ T warp_totals[block_warps];
    const T warp_total = warp_reduce(value, warp_lanes, op);
    if (lane() == 0) warp_totals[warp()] = warp_total;
    __syncthreads();
    T total = warp_totals[0];
    for (unsigned other = 1; other < block_warps; ++other) total = op(total, warp_totals[other]);
    __syncthreads();
    return total;
}

// Returns `carry` combined with the values of the threads before this one. It then combines all the block's
// values into `carry`, ready for the next tile. Every thread of the block must call it.
//
// Shared memory and barriers are as for `block_reduce`.
template <class T, class Op>
__device__ T block_exclusive_scan(T value, T& carry, const Op& op) {
    __shared__ T warp_totals[block_warps];
    const T inclusive = warp_inclusive_scan(value, op);
    if (lane() == warp_lanes - 1) warp_totals[warp()] = inclusive;
    const T earlier_lanes = shuffle(inclusive, (lane() - 1) % warp_lanes);
    __syncthreads();
    T earlier_warps = carry;
#pragma unroll
    for (unsigned other = 0; other < block_warps; ++other) {
        if (other == warp()) earlier_warps = carry;
        carry = op(carry, warp_totals[other]);
    }
    __syncthreads();
    return lane() == 0 ? earlier_warps : op(earlier_warps, earlier_lanes);
}

// The number of bits up to the highest that is set.
__device__ inline unsigned bit_length(uint64_t word) {
    return 64 - unsigned(__clzll(static_cast<long long>(word)));
}

__device__ inline unsigned bit_length(uint32_t word) { return 32 - unsigned(__clz(int(word))); }

struct Add {
    template <class T>
    SHIM_FN T operator()(T a, T b) const {
        return a + b;
    }
};

struct Least {
    template <class T>
    SHIM_FN T operator()(T a, T b) const {
        return lesser(a, b);
    }
};

// The next two are for a block of any number of `Threads`. A warp combines the warps' totals, which is
// quicker than a loop when they are many. Shared memory and barriers are as for `block_reduce`.

// Unless the warps are a power of two, some count twice, so `op` must then be one like min or max.
template <unsigned Threads, class T, class Op>
__device__ T wide_block_reduce(T value, const Op& op) {
    constexpr unsigned warps = Threads / warp_lanes;
    __shared__ T warp_totals[warps];
    const T warp_total = warp_reduce(value, warp_lanes, op);
    if (lane() == 0) warp_totals[warp()] = warp_total;
    __syncthreads();
    const T one_total = warp_totals[lane() % warps];
    __syncthreads();
    return warp_reduce(one_total, warps, op);
}

template <unsigned Threads>
__device__ uint32_t wide_block_exclusive_sum(uint32_t value) {
    __shared__ uint32_t warp_totals[Threads / warp_lanes];
    const uint32_t inclusive = warp_inclusive_scan(value, Add{});
    if (lane() == warp_lanes - 1) warp_totals[warp()] = inclusive;
    __syncthreads();
    const uint32_t earlier_total = lane() < warp() ? warp_totals[lane()] : 0;
    __syncthreads();
    return warp_reduce(earlier_total, warp_lanes, Add{}) + inclusive - value;
}

}  // namespace rocprim_shim
