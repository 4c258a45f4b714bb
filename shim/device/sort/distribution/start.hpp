// Computes: the buckets of the first level of the distribution sort, and for a whole array the cells that
//   give its digits.
// Method: `SampleCells` finds the range of a few keys, and makes a histogram of many more over that range.
//   `StartWhole` scans the histogram into cells. The sample decides only the speed.
// Shared memory and barriers: `SampleCells` has a block's histogram, with a barrier before and after it is
//   filled. Both have those of a block reduction or scan.
#pragma once
#include "device/core/hash.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

template <class Code>
struct Sample {
    Spread<Code> spread;
    // They start at 0.
    uint32_t counts[cell_count];
};

template <class Code>
struct SampleCells {
    static constexpr LaunchShape shape = {};
    static constexpr unsigned items = tuning::distribution_sample_items;
    static constexpr unsigned keys_per_block = items * block_threads;
    static constexpr size_t most_keys = keys_per_block * tuning::distribution_sample_max_blocks;
    static_assert((most_keys & (most_keys - 1)) == 0, "the sample's length must be a power of two");
    KeyOrder<Code> order;
    const Code* keys;
    uint32_t len;
    Sample<Code>* sample;

    __device__ void operator()() const {
        __shared__ uint32_t counts[cell_count];
        // Every block finds the same range, from the first block's keys.
        Code range_ranks[items];
        Code ranks[items];
        load(0, range_ranks);
        load(blockIdx.x, ranks);
        for (unsigned cell = threadIdx.x; cell < cell_count; cell += block_threads) counts[cell] = 0;
        // Its barriers also cover the clearing.
        const Spread<Code> spread = spread_of(range_ranks);
        if (blockIdx.x == 0 && threadIdx.x == 0) sample->spread = spread;

#pragma unroll
        for (const Code rank : ranks) atomicAdd(&counts[spread.top_bits(spread.clamp(rank), cell_bits)], 1u);
        __syncthreads();
        for (unsigned cell = threadIdx.x; cell < cell_count; cell += block_threads)
            if (counts[cell] != 0) atomicAdd(&sample->counts[cell], counts[cell]);
    }

    // A few neighbouring lanes read neighbouring keys, which cost no more than one.
    __device__ void load(uint32_t block, Code (&ranks)[items]) const {
        constexpr unsigned neighbours = tuning::distribution_sample_neighbours;
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const uint32_t number = block * keys_per_block + striped(k);
            const size_t position = hash_below(number / neighbours, len) + number % neighbours;
            ranks[k] = order.rank(keys[lesser<size_t>(position, len - 1)]);
        }
    }

    __device__ static Spread<Code> spread_of(const Code (&ranks)[items]) {
        auto extent = Extent<Code>::empty();
#pragma unroll
        for (const Code rank : ranks) extent.add(rank);
        extent = extent.template of_block<block_threads>();
        return Spread<Code>::of(extent.least, extent.greatest);
    }
};

// One block.
template <class Code>
struct StartWhole {
    static constexpr LaunchShape shape = {};
    const Sample<Code>* sample;
    uint32_t sample_len;
    uint32_t len;
    Cell* cells;
    Level<Code> sampled_level;
    Level<Code> next_level;

    __device__ void operator()() const {
        constexpr unsigned cells_per_thread = cell_count / block_threads;
        const unsigned first = threadIdx.x * cells_per_thread;
        uint32_t counts[cells_per_thread];
        uint32_t sum = 0;
#pragma unroll
        for (unsigned k = 0; k < cells_per_thread; ++k) {
            counts[k] = sample->counts[first + k];
            sum += counts[k];
        }
        const Range whole = {0, threadIdx.x == 0 ? len : 0, Buffer::Input, 0};
        if (looks_uniform(sum)) {
            list_bucket(next_level, whole, Spread<Code>::of(0, all_ones<Code>));
            return;
        }

        uint32_t before = wide_block_exclusive_sum<block_threads>(sum);
#pragma unroll
        for (unsigned k = 0; k < cells_per_thread; ++k) {
            const uint16_t share_before = share_of(before);
            before += counts[k];
            cells[first + k] = Cell::of(share_before, share_of(before) - share_before);
        }
        list_bucket(sampled_level, whole, sample->spread);
    }

    // Keys such as hashes fill their whole type evenly. They skip the sampled level, whose digits cost more.
    // `count` is that of this thread's cells. Every thread of the block must call it.
    __device__ bool looks_uniform(uint32_t count) const {
        constexpr Code one_share = all_ones<Code> / block_threads;
        const Spread<Code> spread = sample->spread;
        const bool fills_type = spread.greatest - spread.least >= all_ones<Code> - 2 * one_share;
        // Of a count, the variance is about the mean.
        const uint64_t mean = sample_len / block_threads;
        const uint64_t excess = greater<uint64_t>(count, mean) - mean;
        constexpr uint64_t deviations = tuning::distribution_uniform_deviations;
        const bool is_by_chance = excess * excess <= deviations * deviations * mean;
        return block_reduce(uint32_t(fills_type && is_by_chance), Least{});
    }

    // `sample_len` is a power of two.
    __device__ uint16_t share_of(uint32_t count) const {
        return uint16_t((uint64_t(count) * all_ones<uint16_t>) >> (bit_length(sample_len) - 1));
    }
};

// A thread for each segment. Nothing is known of its ranks.
template <class Code>
struct StartSegments {
    static constexpr LaunchShape shape = {};
    Segments segments;
    Level<Code> level;
    Leaves leaves;

    __device__ void operator()() const {
        const size_t segment = size_t(blockIdx.x) * block_threads + threadIdx.x;
        Range range = {};
        if (segment < segments.true_count())
            range = {uint32_t(segments.begin(segment)), uint32_t(segments.length(segment)), Buffer::Input, 0};
        const bool is_long = range.len > leaf_len<Code>;
        list_leaves<Code>(leaves, range.only_if(!is_long));
        list_bucket(level, range.only_if(is_long), Spread<Code>::of(0, all_ones<Code>));
    }
};

}  // namespace rocprim_shim::distribution
