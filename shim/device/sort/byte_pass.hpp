// Computes: one pass of the counting sort by bytes. The pass is a stable sort of a whole array by one byte of
//   each key's rank. The keys have 8 or 16 bits.
// Method: three kernels. `CountBytes` makes a histogram of each tile. `SumByteCounts` turns each digit's
//   counts into running sums over the tiles. `ScatterByByte` orders each tile by digit in shared memory, and
//   then writes each digit's keys to their place. Unlike the blocks of a vendor's radix sort, no block waits
//   for another.
// Shared memory: a histogram; or the tile, the counters of `StableDigitOrder` and a shift for each digit.
// Barriers: one after each of those is written, and those of `StableDigitOrder` and of the block scans.
//   Values take one more before they replace the keys, and one after.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/column.hpp"
#include "device/sort/digit_order.hpp"

namespace rocprim_shim {

// What the three kernels share.
struct BytePass {
    static constexpr unsigned threads = tuning::byte_pass_threads;
    static constexpr unsigned item_count = tuning::byte_pass_items;
    static constexpr unsigned max_tile_len = threads * item_count;
    static_assert(threads >= digit_count);
    using Items = WarpItems<item_count>;
    KeyOrder<uint32_t> order;
    // The position of the digit in a rank.
    unsigned shift;
    // With a null output, the keys are not written.
    Column keys;
    uint32_t len;
    // A whole number of warps' items, and at most `max_tile_len`.
    uint32_t tile_len;
    // A row for each digit. The row has an entry for each tile, and then one for the digit's total.
    uint32_t* table;

    SHIM_FN uint32_t tiles() const { return (len + tile_len - 1) / tile_len; }
    __device__ uint32_t* row(uint32_t digit) const { return table + digit * (tiles() + 1); }
    __device__ uint32_t tile_begin() const { return blockIdx.x * tile_len; }
    __device__ Items items() const { return Items::of(lesser(len - tile_begin(), tile_len)); }
    __device__ uint32_t digit_of(uint32_t key) const { return (order.rank(key) >> shift) % digit_count; }

    template <class Function>
    __device__ void with_key_word(Function function) const {
        if (keys.size == 2)
            function(uint16_t{});
        else
            function(uint8_t{});
    }

    __device__ void load(const Items& own, uint32_t (&loaded)[item_count]) const {
        with_key_word([&](auto word) { own.load(keys.input_as<decltype(word)>() + tile_begin(), loaded); });
    }
};

// It has a block for each tile.
struct CountBytes {
    static constexpr LaunchShape shape = {BytePass::threads};
    BytePass pass;

    __device__ void operator()() const {
        __shared__ uint32_t counts[digit_count];
        const BytePass::Items items = pass.items();
        uint32_t keys[BytePass::item_count];
        pass.load(items, keys);
        if (threadIdx.x < digit_count) counts[threadIdx.x] = 0;
        __syncthreads();
        items.for_each([&](unsigned k) { atomicAdd(&counts[pass.digit_of(keys[k])], 1u); });
        __syncthreads();
        if (threadIdx.x < digit_count) pass.row(threadIdx.x)[blockIdx.x] = counts[threadIdx.x];
    }
};

// Replaces each row of the table by its exclusive running sums, with a block for each digit.
struct SumByteCounts {
    static constexpr LaunchShape shape = {};
    BytePass pass;

    __device__ void operator()() const {
        constexpr unsigned items = tuning::byte_pass_sum_items;
        uint32_t* const row = pass.row(blockIdx.x);
        const uint32_t tiles = pass.tiles();
        uint32_t total = 0;
#pragma unroll 1
        for (uint32_t round = 0; round < tiles; round += items * block_threads) {
            const uint32_t first = round + threadIdx.x * items;
            uint32_t counts[items];
            uint32_t own_sum = 0;
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                counts[k] = first + k < tiles ? row[first + k] : 0;
                own_sum += counts[k];
            }
            uint32_t before = block_exclusive_scan(own_sum, total, Add{});
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                if (first + k < tiles) row[first + k] = before;
                before += counts[k];
            }
        }
        if (threadIdx.x == 0) row[tiles] = total;
    }
};

// It has a block for each tile. The columns' inputs are not their outputs.
struct ScatterByByte {
    static constexpr unsigned threads = BytePass::threads;
    static constexpr unsigned item_count = BytePass::item_count;
    // A word of the tile has a key above the key's index in the unordered tile.
    static constexpr unsigned index_bits = 16;
    static_assert(BytePass::max_tile_len <= 1 << index_bits);

    struct Shared {
        uint32_t tile[BytePass::max_tile_len];
        DigitCounts<threads> counts;
        // Adding its digit's shift to a key's position in the ordered tile gives its position in the output.
        uint32_t shifts[digit_count];
    };

    static constexpr LaunchShape shape = {threads, tuning::byte_pass_resident_blocks, sizeof(Shared)};
    BytePass pass;
    // The values are absent, or are words of 4 or 8 bytes. A null input stands for the keys' indices.
    Column values;

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(Shared) / vector_bytes);
        Shared& shared = *reinterpret_cast<Shared*>(memory);
        const BytePass::Items items = pass.items();
        uint32_t words[item_count];
        pass.load(items, words);
        shared.counts.clear();
        find_output_starts(shared);
        order_tile(shared, items, words);

        const auto write_keys = [&] {
            __syncthreads();
            items.for_each([&](unsigned k) { words[k] = shared.tile[items.index(k)]; });
            if (!pass.keys.output) return;
            pass.with_key_word([&](auto word) {
                using W = decltype(word);
                items.for_each([&](unsigned k) {
                    pass.keys.output_as<W>()[target_of(shared, items, k, words[k])] =
                        W(words[k] >> index_bits);
                });
            });
        };
        if (values.size == 0) return write_keys();

        for_each_value_part<uint32_t>(values, [&](auto part) {
            uint32_t loaded[item_count] = {};
            load_values(items, values, pass.tile_begin(), part, loaded);
            // The keys are written while the first values are on their way.
            if (part.word == 0) write_keys();
            __syncthreads();
            items.for_all([&](unsigned k) { shared.tile[items.index(k)] = loaded[k]; });
            __syncthreads();
            items.for_each([&](unsigned k) {
                *part.output(values, target_of(shared, items, k, words[k])) = shared.tile[uint16_t(words[k])];
            });
        });
    }

    // The output position of item k of the ordered tile.
    __device__ uint32_t target_of(const Shared& shared, const BytePass::Items& items, unsigned k,
                                  uint32_t word) const {
        return items.index(k) + shared.shifts[pass.digit_of(word >> index_bits)];
    }

    // Sets each digit's shift to the output position of the tile's first key with that digit. Its barriers
    // also separate the clearing of the counters from the counting.
    __device__ void find_output_starts(Shared& shared) const {
        const bool has_digit = threadIdx.x < digit_count;
        const uint32_t* const row = pass.row(threadIdx.x % digit_count);
        const uint32_t in_earlier_tiles = row[blockIdx.x];
        const uint32_t in_lower_digits = block_exclusive_sum<threads>(has_digit ? row[pass.tiles()] : 0);
        if (has_digit) shared.shifts[threadIdx.x] = in_lower_digits + in_earlier_tiles;
    }

    __device__ void order_tile(Shared& shared, const BytePass::Items& items,
                               const uint32_t (&keys)[item_count]) const {
        const StableDigitOrder<threads> digit_order = {shared.counts};
        uint32_t tickets[item_count] = {};
        items.for_all([&](unsigned k) { tickets[k] = pass.digit_of(keys[k]); });
        digit_order.count(items, tickets);
        digit_order.scan([&](uint32_t digit, uint32_t start) { shared.shifts[digit] -= start; });
        items.for_each([&](unsigned k) {
            shared.tile[digit_order.position(tickets[k])] = (keys[k] << index_bits) + items.index(k);
        });
    }
};

}  // namespace rocprim_shim
