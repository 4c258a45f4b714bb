// Computes: the position of each item of a block when the items are ordered by an 8-bit digit.
// Method: each warp counts its own items' digits, and so numbers the items that share a digit. A scan of the
//   counters, by digit and then by warp, says where each warp's items of each digit begin.
//
//   A warp has consecutive items of the tile, and takes them 32 at a time. It can number them in two ways. An
//   atomic for each item is quick, but leaves the order of the lanes unspecified. The stable way finds the
//   lanes with the same digit by a ballot for each bit, as in the multisplit of Ashkiani and others (2016).
// Shared memory: a counter for each warp and digit, given by the caller.
// Barriers: in `scan`, before the counters are read and after they are written, and those of a block scan.
#pragma once
#include "device/sort/distribution/digits.hpp"

namespace rocprim_shim::distribution {

template <unsigned Threads>
struct DigitOrder {
    static constexpr unsigned warps = Threads / warp_lanes;
    static constexpr unsigned counter_count = warps * digit_count;
    uint32_t* counters;

    // A barrier must follow before any item is counted.
    __device__ void clear() const {
#pragma unroll
        for (unsigned k = 0; k < counter_count / Threads; ++k) counters[k * Threads + threadIdx.x] = 0;
    }

    // Counts an item with an atomic, which is not stable. It returns a ticket to pass to `position`: the
    // digit, and the item's number among the warp's items of that digit.
    __device__ uint32_t count_in_any_order(uint32_t digit) const {
        return ticket(digit, atomicAdd(&counter(digit), 1u));
    }

    // Counts an item stably, and returns its ticket. Every lane of the warp must call it.
    __device__ uint32_t count_in_order(uint32_t digit, bool exists) const {
        const uint32_t lanes = vendor::lanes_with_same_byte(digit) & vendor::ballot(exists);
        const uint32_t number = counter(digit) + __popc(lanes & ((1u << lane()) - 1));
        const bool is_last_lane = lanes >> lane() == 1;
        vendor::sync_warp();
        if (is_last_lane) counter(digit) = number + 1;
        vendor::sync_warp();
        return ticket(digit, number);
    }

    // Turns the counts into positions. Before its last barrier it calls `use_start(digit, position)` with the
    // position of each digit's first item. If the block has a thread for each digit, thread d makes the call
    // for digit d. Every thread of the block must call `scan`.
    template <class UseStart>
    __device__ void scan(UseStart use_start) const {
        __syncthreads();
        uint32_t total = 0;
        for_each_own_counter([&](uint32_t, unsigned, uint32_t& count) { total += count; });
        uint32_t start = block_exclusive_sum<Threads>(total);
        for_each_own_counter([&](uint32_t digit, unsigned row, uint32_t& counter) {
            if (row == 0) use_start(digit, start);
            const uint32_t count = counter;
            counter = start;
            start += count;
        });
        __syncthreads();
    }

    // The position of the item with this ticket. It is valid only after `scan`.
    __device__ uint32_t position(uint32_t ticket) const {
        return counter(ticket % digit_count) + ticket / digit_count;
    }

private:
    // Visits this thread's counters in the order of the scan: by digit, and then by warp.
    template <class Function>
    __device__ void for_each_own_counter(Function function) const {
        constexpr unsigned digits_per_thread = divide_up(digit_count, Threads);
        static_assert(digit_count % digits_per_thread == 0);
        const uint32_t first = threadIdx.x * digits_per_thread;
        if (first >= digit_count) return;
#pragma unroll
        for (unsigned k = 0; k < digits_per_thread; ++k) {
#pragma unroll
            for (unsigned row = 0; row < warps; ++row)
                function(first + k, row, counters[row * digit_count + first + k]);
        }
    }

    __device__ uint32_t& counter(uint32_t digit) const { return counters[warp() * digit_count + digit]; }
    __device__ static uint32_t ticket(uint32_t digit, uint32_t number) {
        return number * digit_count + digit;
    }
};

}  // namespace rocprim_shim::distribution
