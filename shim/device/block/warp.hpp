// Operations across the lanes that run in lockstep. A wave is all such lanes: 64 on CDNA, and 32 on RDNA and
// NVIDIA. A warp is always 32 lanes, for code that wants a 32-bit ballot or a fixed layout.
//
// Every lane of the warp must make each call. If a call spans the wave, every lane of the wave must make it.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

constexpr unsigned warp_lanes = 32;
// Only device code may depend on `wave_lanes`, since one program has code for several GPUs.
using vendor::wave_lanes;

__device__ inline unsigned lane() { return threadIdx.x % warp_lanes; }
__device__ inline unsigned warp() { return threadIdx.x / warp_lanes; }
__device__ inline unsigned wave_lane() { return threadIdx.x % wave_lanes; }
__device__ inline unsigned wave() { return threadIdx.x / wave_lanes; }

// Passes each 32-bit word of a value through `exchange`. The value is made of whole words.
template <class T, class Exchange>
__device__ T exchange_words(const T& value, Exchange exchange) {
    auto words = bit_cast<WordsOf<T>>(value);
#pragma unroll
    for (uint32_t& word : words.at) word = exchange(word);
    return bit_cast<T>(words);
}

// Returns a value that is the same in every lane of the wave. On AMD, the result takes no vector register.
template <class T>
__device__ T uniform(const T& value) {
    return exchange_words(value, [](uint32_t word) { return vendor::uniform(word); });
}

// The value that lane `from` of the warp holds.
template <class T>
__device__ T shuffle(const T& value, unsigned from) {
    const unsigned from_in_wave = wave_lane() - lane() + from;
    return exchange_words(value, [&](uint32_t word) { return vendor::shuffle_in_wave(word, from_in_wave); });
}

// The value of the lane before this one in the wave. The first lane gets an unspecified value.
template <class T>
__device__ T from_lane_before(const T& value) {
    const unsigned from = (threadIdx.x - 1) % wave_lanes;
    return exchange_words(value, [&](uint32_t word) { return vendor::shuffle_in_wave(word, from); });
}

// The value of the lane whose number is this lane's number XOR `Bits`.
template <unsigned Bits, class T>
__device__ T from_partner(const T& value) {
    return exchange_words(value, [](uint32_t word) { return vendor::shuffle_xor<Bits>(word); });
}

// A butterfly reduction of each aligned group of `width` lanes, a power of two up to `MaxWidth`. Every lane
// of the group gets the result. `op` is commutative. At each step a lane's partner is its mirror image in the
// step's group, since AMD has instructions for that exchange.
template <unsigned MaxWidth, unsigned Width = 2, class T, class Op>
__device__ T reduce_lanes(const T& value, unsigned width, const Op& op) {
    if constexpr (Width <= MaxWidth) {
        if (Width <= width) {
            const T other = from_partner<Width - 1>(value);
            return reduce_lanes<MaxWidth, 2 * Width>(T(op(value, other)), width, op);
        }
    }
    return value;
}

template <class T, class Op>
__device__ T warp_reduce(const T& value, unsigned width, const Op& op) {
    return reduce_lanes<warp_lanes>(value, width, op);
}

template <class T, class Op>
__device__ T wave_reduce(const T& value, const Op& op) {
    return reduce_lanes<wave_lanes>(value, wave_lanes, op);
}

// The least of the lanes' words.
__device__ inline uint32_t wave_least(uint32_t word) {
    const auto by_shuffles = [&] {
        return wave_reduce(word, [](uint32_t a, uint32_t b) { return lesser(a, b); });
    };
    return vendor::least_in_wave(word, by_shuffles);
}

__device__ inline uint64_t wave_least(uint64_t word) {
    const auto own_high = uint32_t(word >> 32);
    const uint32_t high = wave_least(own_high);
    const uint32_t low = wave_least(own_high == high ? uint32_t(word) : all_ones<uint32_t>);
    return uint64_t(high) << 32 | low;
}

// An inclusive scan across `Lanes` lanes, which are a warp or a wave. `op` need not be commutative.
template <unsigned Lanes, unsigned Distance = 1, class T, class Op>
__device__ T scan_lanes(T value, const Op& op) {
    if constexpr (Distance < Lanes) {
        using Step = vendor::ScanStep<Distance>;
        const T earlier = exchange_words(value, [](uint32_t word) { return Step::earlier(word); });
        // Every lane applies `op`. With a branch here, nvcc does not unroll a caller's loop over 8-byte
        // items, and keeps the items in local memory.
        const T both = op(earlier, value);
        return scan_lanes<Lanes, 2 * Distance>(choose(Step::applies(), both, value), op);
    } else {
        return value;
    }
}

template <class T, class Op>
__device__ T warp_inclusive_scan(const T& value, const Op& op) {
    return scan_lanes<warp_lanes>(value, op);
}

template <class T, class Op>
__device__ T wave_inclusive_scan(const T& value, const Op& op) {
    return scan_lanes<wave_lanes>(value, op);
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
