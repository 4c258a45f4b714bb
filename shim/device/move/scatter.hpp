// Computes: `output[indices[i]] = input[i]`, where the last of repeated indices wins.
// Method: two passes of `Map`. The first finds the last element for each index, by an atomic maximum in a
//   hash table with linear probing. The second moves the element that each slot of the table names.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"

namespace rocprim_shim {

// A slot holds an element's position plus one, or 0 if it is empty. Its key is that element's index.
struct ClaimSlot {
    LoadInteger indices;
    uint32_t* table;
    size_t slots;
    // Where the output is not much longer than the input, slot i is for index i, and nothing is hashed.
    bool is_direct;

    // Fibonacci hashing, after the high bits are mixed into the low ones.
    __device__ size_t first_slot(uint64_t index) const {
        constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        constexpr unsigned mixing_shift = 29;
        const uint64_t mixed = index ^ (index >> mixing_shift);
        const uint64_t hash = (mixed * golden_ratio) >> 32;
        return (hash * slots) >> 32;
    }

    // The slot for `index`. If it has none yet, an empty one is given `claim`.
    __device__ size_t find_slot(uint64_t index, uint32_t claim) const {
        size_t slot = first_slot(index);
        for (;;) {
            const uint32_t holder = atomicCAS(&table[slot], 0u, claim);
            if (holder == 0 || indices(holder - 1) == index) return slot;
            slot = slot + 1 == slots ? 0 : slot + 1;
        }
    }

    __device__ void operator()(size_t position, uint64_t index) const {
        const uint32_t claim = uint32_t(position + 1);
        const size_t slot = is_direct ? index : find_slot(index, claim);
        atomicMax(&table[slot], claim);
    }
};

struct MoveSlotHolder {
    LoadInteger indices;
    CopyElement copy;

    __device__ void operator()(size_t /*slot*/, uint32_t holder) const {
        if (holder == 0) return;
        const uint32_t position = holder - 1;
        copy(indices(position), position);
    }
};

}  // namespace rocprim_shim
