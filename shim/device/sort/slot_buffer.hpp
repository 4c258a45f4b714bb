// A word of shared memory for each slot of a tile of the segmented sort.
#pragma once
#include "device/sort/network.hpp"

namespace rocprim_shim {

// A slot is named by its byte offset in the buffer. Offsets rise with the slots, fit half a word, and can be
// used as they are, with no shift and no padding to add.
struct SlotBuffer {
    uint32_t words[padded(sort_tile)];

    __device__ static unsigned offset(unsigned slot) { return 4 * padded(slot); }
    // This thread's slot k when it reads or writes global memory.
    __device__ static unsigned striped_offset(unsigned k) { return 4 * padded_striped(k); }
    // Its slot k in the network.
    __device__ static unsigned blocked_offset(unsigned k) {
        return 4 * (padded(threadIdx.x * network_items) + k);
    }

    __device__ uint32_t& at(unsigned offset) {
        return *reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(words) + offset);
    }

    // Half 0 of a word is its low half.
    __device__ uint16_t half_at(unsigned offset, unsigned half) const {
        const char* const halves = reinterpret_cast<const char*>(words) + half * sizeof(uint16_t);
        return *reinterpret_cast<const uint16_t*>(halves + offset);
    }
};

}  // namespace rocprim_shim
