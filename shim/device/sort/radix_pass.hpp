// Computes: one pass of a radix sort whose key size, value size and length are all run-time data. It is
//   several times slower than the vendors' sorts. But it moves values of any size between the caller's two
//   buffers, for which the vendors' sorts would need a copy of the data or a 32-bit index.
// Method: a stable counting sort by a 4-bit digit. A whole array is cut into chunks, which are counted in one
//   launch and scattered in the next. A segment is counted and scattered by one block. Within a tile, a block
//   scan of packed counters numbers the keys of each digit.
// Shared memory: for each digit, its count and its next output position; and that of the block scan.
// Barriers: around each update of the counts and the positions, which the first 16 threads make.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/access.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"
#include "device/sort/tuning.hpp"

namespace rocprim_shim {

constexpr unsigned radix_digit_bits = tuning::radix_pass_digit_bits;
constexpr unsigned radix_digits = 1 << radix_digit_bits;

// A 16-bit counter for each digit. The code never indexes `words` by a run-time digit, since that would move
// the array from registers to private memory.
struct DigitCounters {
    static constexpr unsigned counter_bits = 16;
    static constexpr unsigned per_word = 64 / counter_bits;
    static constexpr unsigned word_count = radix_digits / per_word;
    uint64_t words[word_count];

    __device__ unsigned of(unsigned digit) const {
        uint64_t word = 0;
#pragma unroll
        for (unsigned w = 0; w < word_count; ++w) word = w == digit / per_word ? words[w] : word;
        return uint16_t(word >> shift_of(digit));
    }

    __device__ void increment(unsigned digit) {
#pragma unroll
        for (unsigned w = 0; w < word_count; ++w)
            words[w] += uint64_t(w == digit / per_word) << shift_of(digit);
    }

    __device__ DigitCounters operator+(DigitCounters other) const {
#pragma unroll
        for (unsigned w = 0; w < word_count; ++w) other.words[w] += words[w];
        return other;
    }

    __device__ static unsigned shift_of(unsigned digit) { return (digit % per_word) * counter_bits; }
};

struct RadixPass {
    static constexpr LaunchShape shape = {};
    enum class Phase { CountChunks, ScatterChunks, SortSegments };

    Phase phase;
    // The chunks of a whole array, or else the segments. The last chunk may end past `len`.
    Segments ranges;
    size_t len;
    // For each chunk, the count of each digit.
    size_t* chunk_counts;
    KeyOrder<uint64_t> order;
    // The digit is `(rank >> shift) & mask`.
    unsigned shift;
    unsigned mask;
    LoadWord load_key;
    StoreWord store_key;
    CopyElement copy_value;

    static constexpr unsigned items = tuning::radix_pass_items;
    static constexpr unsigned tile = items * block_threads;
    static_assert(tile < 1 << DigitCounters::counter_bits);

    __device__ void operator()() const {
        __shared__ size_t totals[radix_digits];
        __shared__ size_t next_output[radix_digits];
        // Each of the first 16 threads looks after a digit.
        const unsigned digit = threadIdx.x;
        const bool has_digit = digit < radix_digits;

        for (size_t range = blockIdx.x; range < ranges.count; range += gridDim.x) {
            const size_t begin = ranges.begin(range);
            const size_t end = lesser(ranges.end(range), len);
            // Where this range's keys with this thread's digit go. The count of the lower digits is
            // added below.
            size_t output = phase == Phase::SortSegments ? begin : 0;
            if (has_digit) totals[digit] = 0;
            if (phase != Phase::ScatterChunks) {
                sweep(begin, end, totals, false);
            } else if (has_digit) {
                for (size_t chunk = 0; chunk < ranges.count; ++chunk) {
                    if (chunk == range) output = totals[digit];
                    totals[digit] += chunk_counts[chunk * radix_digits + digit];
                }
            }
            if (phase == Phase::CountChunks) {
                if (has_digit) chunk_counts[range * radix_digits + digit] = totals[digit];
                continue;
            }
            __syncthreads();
            if (has_digit) {
                for (unsigned lower = 0; lower < digit; ++lower) output += totals[lower];
                next_output[digit] = output;
            }
            __syncthreads();
            sweep(begin, end, next_output, true);
        }
    }

    __device__ unsigned digit_of(uint64_t key) const { return unsigned(order.rank(key) >> shift) & mask; }

    // Adds the count of each digit in `begin..end` to `counts`. If `scatters` is set, `counts` holds the next
    // output position of each digit, and the elements are also moved to those positions.
    __device__ void sweep(size_t begin, size_t end, size_t* counts, bool scatters) const {
        for (size_t tile_begin = begin; tile_begin < end; tile_begin += tile) {
            const size_t first_item = tile_begin + threadIdx.x * items;
            const size_t end_item = lesser(first_item + items, end);
            DigitCounters in_thread = {};
            for (size_t i = first_item; i < end_item; ++i) in_thread.increment(digit_of(load_key(i)));
            DigitCounters in_tile = {};
            DigitCounters before = block_exclusive_scan(in_thread, in_tile, Add{});

            for (size_t i = first_item; scatters && i < end_item; ++i) {
                const uint64_t key = load_key(i);
                const unsigned digit = digit_of(key);
                const size_t to = counts[digit] + before.of(digit);
                store_key(to, key);
                copy_value(to, i);
                before.increment(digit);
            }
            __syncthreads();
            if (threadIdx.x < radix_digits) counts[threadIdx.x] += in_tile.of(threadIdx.x);
            __syncthreads();
        }
    }
};

}  // namespace rocprim_shim
