// Computes: a stable sort of 16-bit keys with no values.
// Method: a counting sort. `CountKeys` makes a histogram of the 65,536 codes, and a scan turns the histogram
//   into running sums. `WriteSortedKeys` then writes each key as often as it was counted.
//
//   A float's two zeros are the only keys that tie but have different bits. If both occur, `RecordZeroSigns`
//   lists their signs in the order of the input, and the zeros are written in that order.
// Shared memory and barriers: `CountKeys` has 64 KiB of counters, with a barrier before and after each round
//   of counting. `RecordZeroSigns` has those of a block scan.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/core/search.hpp"
#include "device/core/vectors.hpp"
#include "device/sort/tuning.hpp"

namespace rocprim_shim {

using KeyVector = Vector<uint16_t>;

// The histogram in global memory, which all three kernels use.
struct KeyCounts {
    static constexpr unsigned codes = 1 << 16;
    static constexpr uint32_t top_bit = 1 << 15;
    // A float's zeros have this code and the next.
    static constexpr unsigned first_zero = codes / 2 - 1;
    // The keys are counted in rounds of this many. One round cannot overflow a 16-bit counter that starts
    // below 2^15.
    static constexpr unsigned round_len = 1 << 15;
    static constexpr unsigned round_vectors = round_len / KeyVector::width;

    KeyOrder<uint32_t> order;
    // The count of each code, followed by the count of the zeros in each round. One inclusive scan then runs
    // through both sets of counts.
    uint32_t* counts;
    // The high byte of each zero, in the order of the input.
    uint8_t* zero_signs;

    // These three functions are valid only after the scan.
    __device__ bool has_both_zeros() const {
        return order.is_float() && counts[first_zero - 1] != counts[first_zero] &&
               counts[first_zero] != counts[first_zero + 1];
    }
    __device__ uint32_t keys_before_zeros() const { return counts[first_zero - 1]; }
    __device__ uint32_t zeros_before_round(uint32_t round) const {
        return counts[codes - 1 + round] - counts[codes - 1];
    }
};

// 64 KiB hold 16-bit counters for only half of the possible keys. So blocks work in pairs that read the same
// rounds: an even block counts the even keys, and an odd block the odd keys. The low half of a word counts a
// key whose top bit is clear. The high half counts the same key with its top bit set.
struct CountKeys {
    static constexpr unsigned word_count = KeyCounts::codes / 4;
    static constexpr unsigned threads = tuning::counting_threads;
    static constexpr LaunchShape shape = {threads, tuning::counting_resident_blocks,
                                          word_count * sizeof(uint32_t), /*has_unit_to_itself=*/true};
    KeyCounts totals;
    VectorView<uint16_t> keys;
    uint32_t rounds;

    using WordVector = Vector<uint32_t>;
    static constexpr unsigned word_vectors = word_count / WordVector::width;
    static constexpr unsigned loads = tuning::counting_loads;
    static_assert(KeyCounts::round_vectors % (loads * threads) == 0);

    __device__ static uint32_t parity() { return blockIdx.x % 2; }

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(WordVector, counters, word_vectors);
        uint32_t* const words = reinterpret_cast<uint32_t*>(counters);
        for (unsigned v = threadIdx.x; v < word_vectors; v += threads) counters[v] = {};
        for (uint32_t round = blockIdx.x / 2; round < rounds; round += gridDim.x / 2) {
            __syncthreads();
            count_round(round, words);
            __syncthreads();
            if (threadIdx.x == 0 && parity() == 0) flush_zeros(round, counters[0]);
            flush_half_full(counters);
        }
        __syncthreads();
        for (unsigned word = threadIdx.x; word < word_count; word += threads) flush(word, words[word]);
    }

    __device__ void count_round(uint32_t round, uint32_t* words) const {
        // The padding key has the opposite parity to this block, so it is not counted.
        const uint16_t padding = uint16_t(~blockIdx.x);
        for (unsigned v = threadIdx.x; v < KeyCounts::round_vectors; v += loads * threads) {
            KeyVector loaded[loads];
            keys.load(loaded, size_t(round) * KeyCounts::round_vectors + v, threads, padding);
#pragma unroll
            for (const KeyVector& vector : loaded) {
                // Atomics on one word are serialised, which would slow down long runs of equal keys.
                if (vector == KeyVector::filled(vector[0])) {
                    count(words, vector[0], KeyVector::width);
                    continue;
                }
#pragma unroll
                for (unsigned j = 0; j < KeyVector::width; ++j) count(words, vector[j], 1);
            }
        }
    }

    __device__ static void count(uint32_t* words, uint32_t key, uint32_t times) {
        if (key % 2 != parity()) return;
        const uint32_t word = (key % KeyCounts::top_bit) / 2;
        atomicAdd(&words[word], key < KeyCounts::top_bit ? times : times << 16);
    }

    // Adds the two counters of a word to the totals.
    __device__ void flush(uint32_t word, uint32_t both_counters) const {
        const uint32_t key = word * 2 + parity();
        const uint32_t low = uint16_t(both_counters);
        const uint32_t high = both_counters >> 16;
        if (low != 0) atomicAdd(&totals.counts[totals.order.encode(key)], low);
        if (high != 0) atomicAdd(&totals.counts[totals.order.encode(key | KeyCounts::top_bit)], high);
    }

    // Word 0 of an even block counts the two zeros. Emptying that word after each round gives the round's
    // count of zeros.
    __device__ void flush_zeros(uint32_t round, WordVector& first_counters) const {
        const uint32_t both_counters = first_counters[0];
        totals.counts[KeyCounts::codes + round] = uint16_t(both_counters) + (both_counters >> 16);
        flush(0, both_counters);
        first_counters.invert(0, both_counters);
    }

    // Flushes and clears each vector of counters in which some counter has reached 2^15.
    __device__ void flush_half_full(WordVector* counters) const {
        constexpr uint64_t top_bit_of_each_counter = 0x8000'8000'8000'8000;
        for (unsigned v = threadIdx.x; v < word_vectors; v += threads) {
            const WordVector vector = counters[v];
            if (((vector.low | vector.high) & top_bit_of_each_counter) == 0) continue;
            for (unsigned j = 0; j < WordVector::width; ++j) flush(v * WordVector::width + j, vector[j]);
            counters[v] = {};
        }
    }
};

// Fills `zero_signs`, with a block for each round. Most rounds have no zero, and their keys are not
// read again.
struct RecordZeroSigns {
    static constexpr LaunchShape shape = {};
    KeyCounts totals;
    VectorView<uint16_t> keys;

    __device__ static bool is_zero(uint16_t key) { return key % KeyCounts::top_bit == 0; }

    __device__ void operator()() const {
        if (!totals.has_both_zeros()) return;
        uint32_t zeros_so_far = totals.zeros_before_round(blockIdx.x);
        if (zeros_so_far == totals.zeros_before_round(blockIdx.x + 1)) return;

        constexpr uint16_t nonzero_padding = 1;
        const size_t first_vector = size_t(blockIdx.x) * KeyCounts::round_vectors;
        for (unsigned v = threadIdx.x; v < KeyCounts::round_vectors; v += block_threads) {
            const KeyVector vector = keys.load(first_vector + v, nonzero_padding);
            uint32_t zeros = 0;
#pragma unroll
            for (unsigned j = 0; j < KeyVector::width; ++j) zeros += is_zero(vector[j]);
            uint32_t to = block_exclusive_scan(zeros, zeros_so_far, Add{});
#pragma unroll
            for (unsigned j = 0; j < KeyVector::width; ++j) {
                if (!is_zero(vector[j])) continue;
                totals.zero_signs[to] = uint8_t(vector[j] >> 8);
                ++to;
            }
        }
    }
};

// Output i has the first code whose running sum is above i. A thread searches forwards from the code of its
// previous output.
struct WriteSortedKeys {
    static constexpr LaunchShape shape = {};
    KeyCounts totals;
    VectorView<uint16_t> output;

    static constexpr unsigned tile_vectors = tuning::counting_stores * block_threads;

    __device__ void operator()() const {
        const bool has_both_zeros = totals.has_both_zeros();
        const auto has_recorded_sign = [&](uint32_t code) {
            return has_both_zeros && (code == KeyCounts::first_zero || code == KeyCounts::first_zero + 1);
        };
        const size_t tile_begin = size_t(blockIdx.x) * tile_vectors;
        const size_t tile_end = lesser(tile_begin + tile_vectors, output.vector_count());
        uint32_t code =
            warp_lower_bound(totals.counts, KeyCounts::codes, size_t(first_output_of(tile_begin)) + 1);

        for (size_t v = tile_begin + threadIdx.x; v < tile_end; v += block_threads) {
            const uint32_t first = first_output_of(v);
            const uint32_t end = first_output_of(v + 1);
            code = code_of(first, code);
            const bool is_one_key = end - first == KeyVector::width && totals.counts[code] >= end;
            if (is_one_key && !has_recorded_sign(code)) {
                output.vector(v) = KeyVector::filled(uint16_t(totals.order.decode(code)));
                continue;
            }
            for (uint32_t i = first; i < end; ++i) {
                code = code_of(i, code);
                const uint32_t key = has_recorded_sign(code) ? zero_at(i) : totals.order.decode(code);
                output.aligned[output.begin + i] = uint16_t(key);
            }
        }
    }

    // The index of the first output in or after this vector, or else the number of outputs.
    __device__ uint32_t first_output_of(size_t vector) const {
        const size_t position = lesser(greater(vector * KeyVector::width, output.begin), output.end);
        return uint32_t(position - output.begin);
    }

    // The code of output `i`, which is known to be at least `code`.
    __device__ uint32_t code_of(uint32_t i, uint32_t code) const {
        const auto ends_before_output = [&](size_t tried) { return totals.counts[tried] <= i; };
        for (unsigned step = 0; step < tuning::counting_linear_steps; ++step) {
            if (!ends_before_output(code)) return code;
            ++code;
        }
        return uint32_t(gallop(code, KeyCounts::codes, ends_before_output));
    }

    __device__ uint32_t zero_at(uint32_t i) const {
        return uint32_t(totals.zero_signs[i - totals.keys_before_zeros()]) << 8;
    }
};

}  // namespace rocprim_shim
