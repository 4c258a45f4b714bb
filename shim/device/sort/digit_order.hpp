// Computes: the position of each item of a block when the items are ordered by an 8-bit digit.
// Method: a counting sort. Each item is counted, and gets a ticket with its digit and its number in its
//   counter. A scan turns the counts into starts, and a ticket then gives the item's position.
//   `StableDigitOrder` keeps items with equal digits in order. `UnstableDigitOrder` is quicker.
// Shared memory: `DigitCounts`, given by the caller.
// Barriers: in `scan`, before the counters are read and after they are written, and those of a block scan.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/vectors.hpp"
#include "device/sort/tuning.hpp"
#include "device/sort/warp_items.hpp"

namespace rocprim_shim {

constexpr unsigned digit_bits = 8;
constexpr unsigned digit_count = 1 << digit_bits;

// The counters for either order, in a block of `Threads` threads.
template <unsigned Threads>
struct alignas(vector_bytes) DigitCounts {
    static constexpr unsigned warps = Threads / warp_lanes;
    static constexpr unsigned words_per_thread = digit_count / warp_lanes;
    uint32_t words[warps * digit_count];

    // Clears this warp's share. A barrier must follow before any item is counted.
    __device__ void clear() {
#pragma unroll
        for (unsigned k = 0; k < words_per_thread; ++k)
            words[warp() * digit_count + k * warp_lanes + lane()] = 0;
    }
};

// Each warp has a counter for each digit, and counts its items 32 at a time. Lanes with the same digit must
// get their numbers in the order of the lanes, for which there are two ways.
//
// Ballots, one for each bit, always find those lanes, as in the multisplit of Ashkiani and others (2016).
//
// An atomic for each item takes a quarter of the instructions, but no GPU promises the order in which it
// serves the lanes. So that order is checked. Each lane adds a `step` that grows with the lane's number. A
// lane that finds its counter grown by its own step, or by more, may have come after a higher lane. The warp
// then counts again by ballots.
template <unsigned Threads>
struct StableDigitOrder {
    DigitCounts<Threads>& counts;

    // Replaces each item's digit by its ticket. Every lane of the warp must call it.
    template <unsigned Count>
    __device__ void count(const WarpItems<Count>& items, uint32_t (&digits)[Count]) const {
        static_assert(WarpItems<Count>::warp_len < 1 << count_bits);
        const unsigned same_digits = __popc(vendor::ballot(digits[0] == shuffle(digits[0], 0)));
        if (same_digits <= tuning::digit_order_lanes_for_atomics) {
            if (count_by_atomics(items, digits)) return;
            counts.clear();
            vendor::sync_warp();
        }
        count_by_ballots(items, digits);
    }

    // Like `count`, in less code. The low 8 bits of each entry are its digit.
    template <unsigned Count>
    __device__ void count_by_ballots(const WarpItems<Count>& items, uint32_t (&digits)[Count]) const {
        items.for_each_in_step([&](unsigned k, bool exists) {
            const uint32_t digit = digits[k] % digit_count;
            const uint32_t lanes = vendor::lanes_with_same_byte(digit) & vendor::ballot(exists);
            const uint32_t number = counter(digit) + __popc(lanes & ((1u << lane()) - 1));
            const bool is_last_lane = lanes >> lane() == 1;
            vendor::sync_warp();
            if (is_last_lane) counter(digit) = number + 1;
            vendor::sync_warp();
            digits[k] = number * digit_count + digit;
        });
    }

    // Turns the counts into positions. Before its last barrier it calls `use_start(digit, position)` with the
    // position of each digit's first item. Every thread of the block must call `scan`.
    template <class UseStart>
    __device__ void scan(UseStart use_start) const {
        __syncthreads();
        uint32_t total = 0;
        for_each_own_counter([&](uint32_t, unsigned, uint32_t& counter) { total += counter & count_mask; });
        uint32_t start = block_exclusive_sum<Threads>(total);
        for_each_own_counter([&](uint32_t digit, unsigned row, uint32_t& counter) {
            if (row == 0) use_start(digit, start);
            const uint32_t count = counter & count_mask;
            counter = start;
            start += count;
        });
        __syncthreads();
    }

    // The position of the item with this ticket. It is valid only after `scan`.
    __device__ uint32_t position(uint32_t ticket) const {
        return counter(ticket % digit_count) + (ticket / digit_count & count_mask);
    }

private:
    // A counter has the count in its low bits. The higher bits are only for the check of the order.
    static constexpr unsigned count_bits = 10;
    static constexpr uint32_t count_mask = (1 << count_bits) - 1;

    // Returns false if the order may be wrong.
    template <unsigned Count>
    __device__ bool count_by_atomics(const WarpItems<Count>& items, uint32_t (&digits)[Count]) const {
        const uint32_t own_step = step(lane());
        uint32_t most_growth = 0;
        items.for_each_in_step([&](unsigned k, bool exists) {
            const uint32_t before = counter(digits[k]);
            vendor::sync_warp();
            const uint32_t seen = exists ? atomicAdd(&counter(digits[k]), own_step) : before;
            vendor::sync_warp();
            most_growth = greater(most_growth, seen - before);
            digits[k] += seen * digit_count;
        });
        return vendor::ballot(most_growth >= own_step) == 0;
    }

    // A step adds 1 to the count. Each step is about 2^(5/8) times the one before, so that the steps of two
    // lower lanes seldom add up to a lane's own. All 32 together do not wrap around.
    SHIM_FN static constexpr uint32_t step(unsigned lane) {
        const unsigned eighths = 5 * lane;
        const uint32_t weight = ((8 + eighths % 8) << (eighths / 8) >> 3) + lane;
        return weight << count_bits | 1;
    }

    SHIM_FN static constexpr bool steps_grow_and_fit() {
        uint64_t sum = step(0);
        for (unsigned lane = 1; lane < warp_lanes; ++lane) {
            if (step(lane) <= step(lane - 1)) return false;
            sum += step(lane);
        }
        return sum <= all_ones<uint32_t>;
    }

    // Visits this thread's counters in the order of the scan: by digit, and then by warp.
    template <class Function>
    __device__ void for_each_own_counter(Function function) const {
        static_assert(steps_grow_and_fit());
        constexpr unsigned digits_per_thread = divide_up(digit_count, Threads);
        static_assert(digit_count % digits_per_thread == 0);
        const uint32_t first = threadIdx.x * digits_per_thread;
        if (first >= digit_count) return;
#pragma unroll
        for (unsigned k = 0; k < digits_per_thread; ++k) {
#pragma unroll
            for (unsigned row = 0; row < DigitCounts<Threads>::warps; ++row)
                function(first + k, row, counts.words[row * digit_count + first + k]);
        }
    }

    __device__ uint32_t& counter(uint32_t digit) const { return counts.words[warp() * digit_count + digit]; }
};

// The counters form a table with a column for each lane, which all the warps share. So a lane stays within
// one bank of shared memory, whatever the digits are. A word holds the 16-bit counters of two digits: row r
// has digit 2r in its low halves, and digit 2r + 1 in its high halves. A block of under 512 threads has fewer
// columns.
template <unsigned Threads>
struct UnstableDigitOrder {
    DigitCounts<Threads>& counts;

    // Replaces each item's digit by its ticket. Every lane of the warp must call it.
    template <unsigned Count>
    __device__ void count(const WarpItems<Count>& items, uint32_t (&digits)[Count]) const {
        static_assert(Count * Threads < 1 << number_bits);
        items.for_each([&](unsigned k) {
            const uint32_t word = digits[k] / 2 * columns + lane() % columns;
            const unsigned shift = digits[k] % 2 * half_bits;
            const uint32_t number = uint16_t(atomicAdd(&counts.words[word], 1u << shift) >> shift);
            digits[k] = (word << word_shift) + (number << number_shift) + shift;
        });
    }

    // As `StableDigitOrder::scan`.
    template <class UseStart>
    __device__ void scan(UseStart use_start) const {
        __syncthreads();
        WordVector<uint32_t> own[own_vectors];
        uint32_t own_sums = 0;
#pragma unroll
        for (unsigned k = 0; k < own_vectors; ++k) {
            own[k] = own_vector(k);
#pragma unroll
            for (const uint32_t word : own[k].words) own_sums += word;
        }
        // Each of these holds one sum over the even digits, and one over the odd digits.
        const uint32_t before_thread = block_exclusive_sum<Threads>(own_sums);
        const uint32_t before_row = shuffle(before_thread, lane() - lane() % row_threads);
        const uint32_t through_row = shuffle(before_thread + own_sums, lane() | (row_threads - 1));
        // An even digit also comes after the odd digits of earlier rows. An odd digit also comes after the
        // even digits up to its own row.
        uint32_t starts = before_thread + (before_row >> half_bits) + (through_row << half_bits);
        if (threadIdx.x % row_threads == 0) {
            use_start(2 * row(), uint16_t(starts));
            use_start(2 * row() + 1, starts >> half_bits);
        }
#pragma unroll
        for (unsigned k = 0; k < own_vectors; ++k) {
#pragma unroll
            for (uint32_t& word : own[k].words) {
                const uint32_t both_counts = word;
                word = starts;
                starts += both_counts;
            }
            own_vector(k) = own[k];
        }
        __syncthreads();
    }

    // The position of the item with this ticket. It is valid only after `scan`.
    __device__ uint32_t position(uint32_t ticket) const {
        const uint32_t start = counts.words[ticket >> word_shift] >> ticket % (1 << number_shift);
        return (start + (ticket >> number_shift)) % (1 << number_bits);
    }

private:
    static constexpr unsigned half_bits = 16;
    static constexpr unsigned columns = 2 * DigitCounts<Threads>::warps;
    static constexpr unsigned width = Vector<uint32_t>::width;
    static constexpr unsigned own_vectors = DigitCounts<Threads>::words_per_thread / width;
    static constexpr unsigned row_threads = columns / DigitCounts<Threads>::words_per_thread;
    static_assert(warp_lanes % columns == 0 && row_threads >= 1);
    // From the top, a ticket has the index of the counter's word, the item's number, and the counter's shift.
    static constexpr unsigned number_shift = 5;
    static constexpr unsigned number_bits = 15;
    static constexpr unsigned word_shift = number_shift + number_bits;

    __device__ static uint32_t row() { return threadIdx.x / row_threads; }

    // The order of the columns does not matter. Odd rows take their vectors in reverse, so that the threads
    // of two neighbouring rows use different banks.
    __device__ WordVector<uint32_t>& own_vector(unsigned k) const {
        const unsigned column = ((k + row()) % own_vectors * row_threads + threadIdx.x % row_threads) * width;
        return reinterpret_cast<WordVector<uint32_t>&>(counts.words[row() * columns + column]);
    }
};

}  // namespace rocprim_shim
