// The least and the greatest of some words, and their reduction across a wave or a block.
#pragma once
#include "device/block/warp.hpp"

namespace rocprim_shim {

// It has no constructor, so that it can be in shared memory.
template <class Code>
struct Extent {
    Code least;
    Code greatest;

    __device__ static Extent empty() { return {all_ones<Code>, 0}; }
    __device__ Extent joined(const Extent& other) const {
        return {lesser(least, other.least), greater(greatest, other.greatest)};
    }
    __device__ void add(Code rank) { *this = joined({rank, rank}); }
    __device__ Code clamp(Code rank) const { return lesser(greater(rank, least), greatest); }
    __device__ bool is_one_rank() const { return least == greatest; }

    // Joins the extents of all the lanes. Every lane of the wave must call it.
    __device__ Extent of_wave() const { return {wave_least(least), ~wave_least(~greatest)}; }
};

// Joins the extents of all the block's threads. `Extents` is an `Extent`, or another type with its `of_wave`.
// Every thread must call it.
//
// Shared memory: a value for each wave.
// Barriers: one before those are read. The caller must have another before the next call for this type.
template <unsigned Threads, class Extents>
__device__ Extents joined_across_block(const Extents& own) {
    constexpr unsigned waves = Threads / wave_lanes;
    __shared__ Extents by_wave[waves];
    const Extents own_wave = own.of_wave();
    if (wave_lane() == 0) by_wave[wave()] = own_wave;
    __syncthreads();
    return by_wave[wave_lane() % waves].of_wave();
}

}  // namespace rocprim_shim
