// A word of shared memory for each slot of a tile of the segmented sort. tile_layout.hpp describes the slots.
#pragma once
#include "device/core/vectors.hpp"
#include "device/sort/network.hpp"

namespace rocprim_shim {

// A thread reads or writes its blocked slots as four vectors. The vectors are swizzled: their order depends
// on the number of their 128-byte line, so that neighbouring threads use different banks. Padding would avoid
// the bank conflicts too, but two padded buffers are more than half of an AMD compute unit's 64 KiB.
struct SlotBuffer {
    using Items = uint32_t[network_items];
    struct alignas(vector_bytes) Words {
        static constexpr unsigned width = 4;
        uint32_t words[width];
    };
    Words vectors[sort_tile / Words::width];

    // The byte offset of a slot's word in the buffer.
    __device__ static unsigned offset(unsigned slot) {
        constexpr unsigned line_slots = cache_line_bytes / sizeof(uint32_t);
        constexpr unsigned thread_vectors = network_items / Words::width;
        return (slot * sizeof(uint32_t)) ^ (slot / line_slots % thread_vectors * vector_bytes);
    }

    // The offset of this thread's striped slot k, which it uses to read or write global memory. A thread's
    // striped slots all have the same swizzle.
    __device__ static unsigned striped_offset(unsigned k) {
        return offset(threadIdx.x) + offset(k * block_threads);
    }

    // This thread's blocked slot k, which it holds in the sorting network.
    __device__ static unsigned blocked_slot(unsigned k) { return threadIdx.x * network_items + k; }
    __device__ static unsigned blocked_offset(unsigned k) {
        return (offset(blocked_slot(0)) ^ offset(k - k % Words::width)) + offset(k % Words::width);
    }

    template <class W = uint32_t>
    __device__ W& at(unsigned offset) {
        return *reinterpret_cast<W*>(reinterpret_cast<char*>(vectors) + offset);
    }

    // Half 0 of a word is its low half.
    __device__ uint16_t half_at(unsigned offset, unsigned half) {
        return at<uint16_t>(offset + half * sizeof(uint16_t));
    }

    __device__ void read_blocked(Items& items) {
#pragma unroll
        for (unsigned k = 0; k < network_items; k += Words::width) {
            const Words vector = at<Words>(blocked_offset(k));
#pragma unroll
            for (unsigned j = 0; j < Words::width; ++j) items[k + j] = vector.words[j];
        }
    }

    __device__ void write_blocked(const Items& items) {
#pragma unroll
        for (unsigned k = 0; k < network_items; k += Words::width)
            at<Words>(blocked_offset(k)) = {{items[k], items[k + 1], items[k + 2], items[k + 3]}};
    }
};

}  // namespace rocprim_shim
