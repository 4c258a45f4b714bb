// A hash function. Kernels use it to index their hash tables, and to choose which positions to sample.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// Maps `key` to a slot in `0..slots`, where `slots` is at most 2^32. The method is Fibonacci hashing, after
// the high bits of the key are mixed into the low bits.
__device__ inline size_t hash_below(uint64_t key, size_t slots) {
    constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    constexpr unsigned mixing_shift = 29;
    const uint64_t mixed = key ^ (key >> mixing_shift);
    const uint64_t hash = (mixed * golden_ratio) >> 32;
    return (hash * slots) >> 32;
}

}  // namespace rocprim_shim
