// Computes: what the prefix sort needs to choose its bits: which bits vary among the 64-bit keys, and how
//   often two keys of a sample share their high bits.
// Method: the bits come from an OR reduction. The sharing comes from a histogram of the highest bit in which
//   neighbours in the sorted sample differ.
// Shared memory and barriers: `FindVaryingBits` has those of a `block_reduce`. `CountNeighbours` has a
//   private histogram, with a barrier after it is cleared and one before it is added to the global one.
#pragma once
#include "device/core/block.hpp"
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"

namespace rocprim_shim {

// It starts as zeros.
struct KeySurvey {
    // A word has from 0 to 64 significant bits.
    static constexpr unsigned bit_lengths = 65;

    // The bits in which some keys differ. For integers, their ranks differ in the same bits. For floats that
    // is not so, and this goes unused.
    AtomicU64 varying_bits;
    // Element n counts the pairs of neighbours whose ranks differ in bit n - 1 and in none above. Element 0
    // counts those that are equal.
    uint32_t neighbours[bit_lengths];
};

// For `Map`: keys at distinct, scattered positions. If the keys are in order, a sample spaced evenly would
// never have two of one short run, however many runs there are.
struct LoadSample {
    const uint64_t* keys;
    size_t len;

    // Cycle walking: `scramble` permutes the numbers of `bits` bits, so applying it until one is below `len`
    // permutes the numbers below `len`.
    __device__ uint64_t operator()(size_t i) const {
        const unsigned bits = bit_length(len - 1);
        size_t position = scramble(i, bits);
        while (position >= len) position = scramble(position, bits);
        return keys[position];
    }

    // Rounds of an affine map with an odd factor, and an xorshift. Each can be undone.
    __device__ static size_t scramble(size_t number, unsigned bits) {
        // Any large odd numbers would do. These are two of SplitMix64's.
        constexpr uint64_t factor = 0x9E3779B97F4A7C15;
        constexpr uint64_t increment = 0xBF58476D1CE4E5B9;
        // So that every bit has had its effect on every other.
        constexpr unsigned rounds = 3;
        const uint64_t mask = all_ones<uint64_t> >> (64 - bits);
        for (unsigned round = 0; round < rounds; ++round) {
            number = (number * factor + increment) & mask;
            number ^= number >> ((bits + 1) / 2);
        }
        return number;
    }
};

struct FindVaryingBits {
    static constexpr LaunchShape shape = {};
    const uint64_t* keys;
    size_t len;
    KeySurvey* survey;

    static constexpr size_t tile = tuning::varying_bits_loads * block_threads;

    __device__ void operator()() const {
        const uint64_t first_key = keys[0];
        uint64_t varying = 0;
        for (size_t first = blockIdx.x * tile + threadIdx.x; first < len; first += gridDim.x * tile) {
#pragma unroll
            for (unsigned k = 0; k < tuning::varying_bits_loads; ++k)
                varying |= keys[lesser(first + k * block_threads, len - 1)] ^ first_key;
        }
        varying = block_reduce(varying, [](uint64_t a, uint64_t b) { return a | b; });
        if (threadIdx.x == 0) atomicOr(&survey->varying_bits, AtomicU64(varying));
    }
};

// A thread for each pair of neighbours.
struct CountNeighbours {
    static constexpr LaunchShape shape = {};
    KeyOrder<uint64_t> order;
    const uint64_t* sorted_sample;
    size_t len;
    KeySurvey* survey;

    __device__ void operator()() const {
        __shared__ uint32_t counts[KeySurvey::bit_lengths];
        const bool has_count = threadIdx.x < KeySurvey::bit_lengths;
        if (has_count) counts[threadIdx.x] = 0;
        __syncthreads();
        const size_t i = blockIdx.x * block_threads + threadIdx.x + 1;
        if (i < len) {
            const uint64_t difference = order.rank(sorted_sample[i - 1]) ^ order.rank(sorted_sample[i]);
            atomicAdd(&counts[bit_length(difference)], 1u);
        }
        __syncthreads();
        if (has_count && counts[threadIdx.x] != 0)
            atomicAdd(&survey->neighbours[threadIdx.x], counts[threadIdx.x]);
    }
};

}  // namespace rocprim_shim
