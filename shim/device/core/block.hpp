// Operations across a block, and the two ways to share out the tile of one with `block_threads` threads.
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

// The same as `padded(striped(item))`, in a form that leaves the item's part as a constant.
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

// Every thread of the block must call it, and each gets the result. `op` is commutative.
//
// Shared memory: a value for each wave. Barriers: one before those are read, and one so that the next call
// may overwrite them.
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

// Returns `carry` combined with the values of the threads before this one. It then combines all the block's
// values into `carry`, ready for the next tile. Every thread of the block must call it.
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

// The same for a sum with no carry, in a block of any size.
template <unsigned Threads, class T>
__device__ T block_exclusive_sum(T value) {
    constexpr unsigned waves = Threads / wave_lanes;
    static_assert(Threads % wave_lanes == 0);
    // Each group of this many lanes adds up the earlier waves for itself.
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

// Replaces each of `Count` counters in shared memory by `start` plus those before it, and calls
// `visit(index, that sum, count)`. There must be a barrier since they were written, and another before the
// sums are read.
template <unsigned Threads, unsigned Count, class Visit>
__device__ void scan_counters(uint32_t* counters, uint32_t start, Visit visit) {
    constexpr unsigned items = Count / Threads;
    static_assert(Count % Threads == 0);
    const unsigned first = threadIdx.x * items;
    uint32_t counts[items];
    uint32_t total = 0;
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
        counts[k] = counters[first + k];
        total += counts[k];
    }
    uint32_t sum = start + block_exclusive_sum<Threads>(total);
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
        counters[first + k] = sum;
        visit(first + k, sum, counts[k]);
        sum += counts[k];
    }
}

}  // namespace rocprim_shim
