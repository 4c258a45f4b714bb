// Computes: the place of each of a block's elements when they are grouped by bin, in no order within a bin.
// Method: a counting sort. Atomics give each element a ticket, and a scan turns the bins' counts into their
//   starts.
// Shared memory: the caller's counters.
// Barriers: the caller has one between each two steps, which are `clear`, `count`, `scan` and `place`. `scan`
//   has those of `block_exclusive_sum`.
#pragma once
#include "device/block/collectives.hpp"

namespace rocprim_shim {

// There are `per_thread` bins for each thread, and at most `MostPerThread`. An odd number keeps the scan free
// of bank conflicts.
template <unsigned Threads, unsigned MostPerThread>
struct BinLayout {
    // A ticket has the element's bin in its high half, and the element's number in that bin in its low half.
    static constexpr unsigned number_bits = 16;
    static_assert(Threads * MostPerThread <= 1 << (32 - number_bits));
    uint32_t* counters;
    unsigned per_thread;

    __device__ uint32_t bin_count() const { return Threads * per_thread; }
    __device__ static uint32_t number_in_bin(uint32_t ticket) { return uint16_t(ticket); }

    __device__ void clear() const {
#pragma unroll
        for (unsigned k = 0; k < MostPerThread; ++k)
            if (k < per_thread) counters[striped<Threads>(k)] = 0;
    }

    // Counts an element, and returns its ticket.
    __device__ uint32_t count(uint32_t bin) const {
        return (bin << number_bits) + atomicAdd(&counters[bin], 1u);
    }

    // Replaces each bin's count by its start.
    __device__ void scan() const {
        uint32_t* const own = counters + threadIdx.x * per_thread;
        uint32_t counts[MostPerThread];
        uint32_t sum = 0;
#pragma unroll
        for (unsigned k = 0; k < MostPerThread; ++k) {
            counts[k] = k < per_thread ? own[k] : 0;
            sum += counts[k];
        }
        uint32_t start = block_exclusive_sum<Threads>(sum);
#pragma unroll
        for (unsigned k = 0; k < MostPerThread; ++k) {
            if (k < per_thread) own[k] = start;
            start += counts[k];
        }
    }

    __device__ uint32_t place(uint32_t ticket) const {
        return counters[ticket >> number_bits] + number_in_bin(ticket);
    }
};

}  // namespace rocprim_shim
