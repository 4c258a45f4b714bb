// Computes: a mask of the bits that are not the same in all of some 64-bit keys. The ranks of integer keys
//   vary in the same bits.
// Method: an OR reduction of the XOR of each key with the first key.
// Shared memory and barriers: those of a `block_reduce`.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/hash.hpp"
#include "device/core/kernel.hpp"
#include "device/sort/tuning.hpp"

namespace rocprim_shim {

// A load for `Map` that samples keys at scattered positions.
struct LoadSample {
    const uint64_t* keys;
    size_t len;

    __device__ uint64_t operator()(size_t i) const {
        return keys[hash_below(i, lesser<size_t>(len, all_ones<uint32_t>))];
    }
};

struct FindVaryingBits {
    static constexpr LaunchShape shape = {};
    const uint64_t* keys;
    size_t len;
    // The kernel ORs its result into this word.
    AtomicU64* varying_bits;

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
        if (threadIdx.x == 0) atomicOr(varying_bits, AtomicU64(varying));
    }
};

}  // namespace rocprim_shim
