// A hash for the tables that kernels keep, and the positions of their samples.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// A slot below `slots`, which is at most 2^32. It is Fibonacci hashing, after the high bits of the key are
// mixed into the low ones.
__device__ inline size_t hash_below(uint64_t key, size_t slots) {
    constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    constexpr unsigned mixing_shift = 29;
    const uint64_t mixed = key ^ (key >> mixing_shift);
    const uint64_t hash = (mixed * golden_ratio) >> 32;
    return (hash * slots) >> 32;
}

}  // namespace rocprim_shim
