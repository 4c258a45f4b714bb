// Block-wide reductions and scans, and the two ways to divide a tile among a block's `block_threads` threads.
//
// A tile is the elements that a block works on at once. The elements that one thread takes are its items.
// - Striped: item k of thread t is element k * block_threads + t. Access to global memory coalesces.
// - Blocked: a thread's items are consecutive, so that the thread can scan or merge them by itself.
#pragma once
#include "device/block/tuning.hpp"
#include "device/block/warp.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

constexpr unsigned block_warps = block_threads / warp_lanes;

// The index in the tile of this thread's striped item number `item`.
template <unsigned Threads = block_threads>
__device__ unsigned striped(unsigned item) {
    return item * Threads + threadIdx.x;
}

// Where word `index` of a tile lies in shared memory. A word of padding after each 32 puts the threads'
// blocked items, 8 or 16 each, in different banks.
SHIM_FN constexpr unsigned padded(unsigned index) {
    constexpr unsigned banks = 32;
    return index + index / banks;
}

// Equals `padded(striped(item))`. In this form, the term that depends on `item` is a compile-time constant.
__device__ inline unsigned padded_striped(unsigned item) {
    return padded(threadIdx.x) + padded(item * block_threads);
}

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

// A NaN in the right operand is ignored.
struct Greatest {
    template <class T>
    SHIM_FN T operator()(T a, T b) const {
        return greater(a, b);
    }
};

// Reduces one value from each thread. Every thread of the block must call this function, and each gets the
// result. `op` must be commutative.
//
// Shared memory: a total for each wave.
// Barriers: one before the totals are read, and one so that the next call may overwrite them.
template <unsigned Threads = block_threads, class T, class Op>
__device__ T block_reduce(T value, const Op& op) {
    constexpr unsigned waves = Threads / wave_lanes;
    static_assert(Threads % wave_lanes == 0);
    __shared__ T wave_totals[waves];
    const T wave_total = wave_reduce(value, op);
    if (wave_lane() == 0) wave_totals[wave()] = wave_total;
    __syncthreads();
    T total;
    if constexpr (waves <= tuning::waves_reduced_in_turn) {
        total = wave_totals[0];
#pragma unroll
        for (unsigned other = 1; other < waves; ++other) total = op(total, wave_totals[other]);
    } else {
        static_assert(warp_lanes % waves == 0);
        total = warp_reduce(wave_totals[lane() % waves], waves, op);
    }
    __syncthreads();
    return total;
}

// Returns `carry` combined with the values of the threads before this one. Then combines all the block's
// values into `carry`, ready for the next tile. Every thread of the block must call this function.
//
// Shared memory and barriers are as for `block_reduce`.
template <class T, class Op>
__device__ T block_exclusive_scan(T value, T& carry, const Op& op) {
    constexpr unsigned waves = block_threads / wave_lanes;
    __shared__ T wave_totals[waves];
    const T inclusive = wave_inclusive_scan(value, op);
    if (wave_lane() == wave_lanes - 1) wave_totals[wave()] = inclusive;
    const T earlier_lanes = from_lane_before(inclusive);
    __syncthreads();
    T earlier_waves = carry;
#pragma unroll
    for (unsigned other = 0; other < waves; ++other) {
        if (other == wave()) earlier_waves = carry;
        carry = op(carry, wave_totals[other]);
    }
    __syncthreads();
    return wave_lane() == 0 ? earlier_waves : op(earlier_waves, earlier_lanes);
}

// The sum of the values of the threads before this one. Unlike `block_exclusive_scan`, this function has no
// carry, and takes a block of any size.
template <unsigned Threads, class T>
__device__ T block_exclusive_sum(T value) {
    constexpr unsigned waves = Threads / wave_lanes;
    static_assert(Threads % wave_lanes == 0);
    // Each group of `lanes` lanes computes its own copy of the sum of the earlier waves.
    constexpr unsigned lanes = 1u << constant_bit_length(waves - 1);
    __shared__ T wave_totals[waves];
    const T inclusive = wave_inclusive_scan(value, Add{});
    if (wave_lane() == wave_lanes - 1) wave_totals[wave()] = inclusive;
    __syncthreads();
    T earlier_total = {};
    if (lane() % lanes < wave()) earlier_total = wave_totals[lane() % lanes];
    __syncthreads();
    return warp_reduce(earlier_total, lanes, Add{}) + inclusive - value;
}

}  // namespace rocprim_shim
