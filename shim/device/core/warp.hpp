// Operations across a warp. Here a warp is always 32 consecutive lanes, so the code is the same at either
// wave size: it is a whole wave on NVIDIA and RDNA, and half of one on CDNA.
//
// Every lane of the warp must make each call.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

constexpr unsigned warp_lanes = 32;
// A branch that is the same in this many consecutive threads splits no wave on any GPU.
constexpr unsigned max_wave_lanes = 64;

__device__ inline unsigned lane() { return threadIdx.x % warp_lanes; }
__device__ inline unsigned warp() { return threadIdx.x / warp_lanes; }

// The value that lane `from` holds. It is made of whole 32-bit words.
template <class T>
__device__ T shuffle(const T& value, unsigned from) {
    struct Pieces {
        uint32_t words[sizeof(T) / 4];
    };
    Pieces pieces = bit_cast<Pieces>(value);
#pragma unroll
    for (uint32_t& word : pieces.words) word = vendor::shuffle(word, from);
    return bit_cast<T>(pieces);
}

// A butterfly reduction of each aligned group of `width` lanes, a power of two. Every lane of the group gets
// the result. `op` is commutative.
template <class T, class Op>
__device__ T warp_reduce(T value, unsigned width, const Op& op) {
    for (unsigned distance = 1; distance < width; distance *= 2) {
        const T other = shuffle(value, lane() ^ distance);
        value = op(value, other);
    }
    return value;
}

// The Kogge-Stone scan. `op` need not be commutative.
template <class T, class Op>
__device__ T warp_inclusive_scan(T value, const Op& op) {
#pragma unroll
    for (unsigned distance = 1; distance < warp_lanes; distance *= 2) {
        const T earlier = shuffle(value, (lane() - distance) % warp_lanes);
        if (lane() >= distance) value = op(earlier, value);
    }
    return value;
}

// How many of `len` sorted numbers are below `value`. It is a 32-ary search, so it takes a few loads rather
// than dozens. Every lane of the warp must pass the same arguments.
__device__ inline uint32_t warp_lower_bound(const uint32_t* numbers, uint32_t len, size_t value) {
    // The answer is within `low..=high`. Each lane tests the last number of its 32nd of that range.
    uint32_t low = 0;
    uint32_t high = len;
    while (low < high) {
        const uint32_t part_len = (high - low + warp_lanes - 1) / warp_lanes;
        const uint32_t tested = low + (lane() + 1) * part_len - 1;
        const uint32_t parts_below = __popc(vendor::ballot(tested < high && numbers[tested] < value));
        low += parts_below * part_len;
        high = lesser(high, low + part_len - 1);
    }
    return low;
}

}  // namespace rocprim_shim
