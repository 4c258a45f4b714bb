// Computes: the input of the distribution sort's first level: its buckets, their tiles, and the cells that
//   give its digits. The buckets are the long segments. Short segments become leaves.
// Method: `SampleCells` finds the range of a few keys, and makes a histogram of many more keys over that
//   range. `ListSegments` scans the histogram into cells, and lists the groups and the leaves.
//   `ListFirstTiles` lists each group's tiles, and finds splitters if the cells are too coarse. The sample
//   affects only the speed, never the result. For a long whole array, these kernels also take the steps of
//   ordered_input.hpp.
// Shared memory and barriers: `SampleCells` has a block's histogram, with a barrier before and after it is
//   filled. `ListFirstTiles` has a pointer to the block's entries in the list, with a barrier after the
//   pointer is written. Block reductions and a block scan add their own.
#pragma once
#include "device/core/hash.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"
#include "device/sort/distribution/splitters.hpp"
#include "device/sort/distribution/tuning.hpp"
#include "device/sort/distribution/work.hpp"
#include "device/sort/ordered_input.hpp"

namespace rocprim_shim::distribution {

template <class Code>
struct SampleCells {
    static constexpr LaunchShape shape = {};
    static constexpr unsigned items = tuning::distribution_sample_items;
    static constexpr unsigned keys_per_block = items * block_threads;
    static constexpr size_t most_keys = keys_per_block * tuning::distribution_sample_max_blocks;
    static_assert((most_keys & (most_keys - 1)) == 0, "the sample's length must be a power of two");
    KeyOrder<Code> order;
    const Code* keys;
    // The sample is drawn from all the keys before the end of the last segment.
    Segments segments;
    Sample<Code>* sample;
    SampledRanks<Code> saved;
    // The last blocks of the grid write these.
    OrderVerdicts verdicts;

    __device__ void operator()() const {
        const uint32_t sample_blocks = gridDim.x - verdicts.blocks();
        if (blockIdx.x >= sample_blocks)
            return verdicts.check_slice<block_threads>(blockIdx.x - sample_blocks, order,
                                                       {keys, sizeof(Code)}, uint32_t(segments.extent));
        __shared__ uint32_t counts[cell_count];
        // Every block finds the same range, from the keys that block 0 samples.
        Code range_ranks[items];
        Code ranks[items];
        load(0, range_ranks);
        load(blockIdx.x, ranks);
        for (unsigned cell = threadIdx.x; cell < cell_count; cell += block_threads) counts[cell] = 0;
        if (blockIdx.x * keys_per_block < saved.len) {
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                saved.ranks[blockIdx.x * keys_per_block + striped(k)] = ranks[k];
        }
        // The barriers in `range_of` also separate the clearing of `counts` from the atomics.
        const SampleRange<Code> range = range_of(range_ranks);
        if (blockIdx.x == 0 && threadIdx.x == 0) sample->digits.range = range;

#pragma unroll
        for (const Code rank : ranks) atomicAdd(&counts[range.top_bits(rank, cell_bits)], 1u);
        __syncthreads();
        for (unsigned cell = threadIdx.x; cell < cell_count; cell += block_threads)
            if (counts[cell] != 0) atomicAdd(&sample->counts[cell], counts[cell]);
    }

    // Loads the ranks that `block` samples. A few neighbouring lanes read consecutive keys, which cost no
    // more memory traffic than one key.
    __device__ void load(uint32_t block, Code (&ranks)[items]) const {
        constexpr unsigned neighbours = tuning::distribution_sample_neighbours;
        const size_t len = greater<size_t>(segments.end(segments.count - 1), 1);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const uint32_t number = block * keys_per_block + striped(k);
            const size_t position = hash_below(number / neighbours, len) + number % neighbours;
            ranks[k] = order.rank(keys[lesser<size_t>(position, len - 1)]);
        }
    }

    __device__ SampleRange<Code> range_of(const Code (&ranks)[items]) const {
        const Code zero = order.rank(0);
        auto all = Extent<Code>::empty();
        // The ranks nearest to zero's rank: `least` is the nearest above it, and `greatest` the
        // nearest below.
        auto nearest = Extent<Code>::empty();
#pragma unroll
        for (const Code rank : ranks) {
            all.add(rank);
            if (rank > zero) nearest.least = lesser(nearest.least, rank);
            if (rank < zero) nearest.greatest = greater(nearest.greatest, rank);
        }
        all = joined_across_block<block_threads>(all);
        __syncthreads();
        nearest = joined_across_block<block_threads>(nearest);
        return SampleRange<Code>::of({all.least, all.clamp(nearest.greatest)},
                                     {all.clamp(nearest.least), all.greatest});
    }
};

// The number of digits that the first level uses.
struct FirstDigitCounts {
    uint32_t for_any_keys;
    uint32_t for_uniform_keys;
};

// Lists each long segment as a bucket and each short one as a leaf, with a thread for each segment. Block 0
// also makes the cells.
template <class Code>
struct ListSegments {
    static constexpr LaunchShape shape = {};
    static constexpr unsigned cells_per_thread = cell_count / block_threads;
    Segments segments;
    // Null if no segment is long.
    Sample<Code>* sample;
    // The number of keys in the sample, which is a power of two.
    uint32_t sample_len;
    bool are_floats;
    FirstDigitCounts digits;
    List<Group<Code>> groups;
    List<Piece> leaves;
    OrderVerdicts verdicts;

    __device__ void operator()() const {
        if (verdicts.found() != InputOrder::Mixed) return;
        if (sample && blockIdx.x == 0) make_cells();
        const size_t segment = size_t(blockIdx.x) * block_threads + threadIdx.x;
        if (segment >= segments.true_count()) return;
        const auto begin = uint32_t(segments.begin(segment));
        const auto len = uint32_t(segments.length(segment));
        if (len > leaf_len<Code>)
            list_groups(groups, {begin, len, {}});
        else if (len != 0)
            *leaves.reserve(1) = Piece::contiguous(begin, len);
    }

    __device__ void make_cells() const {
        const unsigned first = threadIdx.x * cells_per_thread;
        uint32_t counts[cells_per_thread];
        uint32_t sum = 0;
#pragma unroll
        for (unsigned k = 0; k < cells_per_thread; ++k) {
            counts[k] = sample->counts[first + k];
            sum += counts[k];
        }
        const bool is_uniform = looks_uniform(sum);
        const bool are_coarse = are_cells_coarse(counts);
        if (threadIdx.x == 0) {
            sample->digits.method = is_uniform   ? DigitsBy::TopBits
                                    : are_coarse ? DigitsBy::Splitters
                                                 : DigitsBy::Cells;
            sample->digits.uniform_digits = digits.for_uniform_keys;
        }
        uint32_t before = block_exclusive_sum<block_threads>(sum);
#pragma unroll
        for (unsigned k = 0; k < cells_per_thread; ++k) {
            const uint16_t share_before = share_of(before);
            before += counts[k];
            sample->table.cells[first + k] = Cell::of(share_before, share_of(before) - share_before);
        }
    }

    // Whether the sample is spread evenly over the key type's whole range. `count` is the number of sampled
    // keys in this thread's cells. Every thread of the block must call it.
    __device__ bool looks_uniform(uint32_t count) const {
        constexpr unsigned margin_parts = tuning::distribution_uniform_margin_parts;
        const SampleRange<Code> range = sample->digits.range;
        const Code below = range.before_gap.least;
        const Code gap = range.after_gap.least - range.before_gap.greatest;
        const Code above = all_ones<Code> - range.after_gap.greatest;
        const bool fills_type = below + gap + above <= all_ones<Code> / margin_parts;
        // Keys below the range, in its gap or above it are clamped into the nearest cell. So the threads with
        // those cells are allowed a higher count.
        const uint32_t gap_thread = range.top_bits(range.before_gap.greatest, cell_bits) / cells_per_thread;
        const bool is_at_edge =
            threadIdx.x == 0 || threadIdx.x == gap_thread || threadIdx.x == block_threads - 1;
        const uint64_t mean = sample_len / block_threads + (is_at_edge ? sample_len / margin_parts : 0);
        // The variance of a count is about its mean.
        const uint64_t excess = greater<uint64_t>(count, mean) - mean;
        constexpr uint64_t deviations = tuning::distribution_uniform_deviations;
        const bool is_by_chance = excess * excess <= deviations * deviations * mean;
        return block_reduce(uint32_t(fills_type && is_by_chance), Least{});
    }

    // Whether much of the sample lies in cells that each hold several digits' share of it, and span several
    // ranks. The keys may be spread in any way within such a cell. A float's zeros crowd their cell, but need
    // no more digits. Every thread of the block must call it.
    __device__ bool are_cells_coarse(const uint32_t (&counts)[cells_per_thread]) const {
        const uint32_t crowded_from = sample_len / digit_count * tuning::distribution_crowded_cell_digits;
        const SampleRange<Code> range = sample->digits.range;
        const uint32_t gap_cell = range.top_bits(range.before_gap.greatest, cell_bits);
        uint32_t in_crowded = 0;
#pragma unroll
        for (unsigned k = 0; k < cells_per_thread; ++k) {
            const bool has_float_zeros = are_floats && threadIdx.x * cells_per_thread + k == gap_cell;
            if (counts[k] >= crowded_from && !has_float_zeros) in_crowded += counts[k];
        }
        const bool span_several_ranks = range.spread.scale >> (Spread<Code>::bits - cell_bits) == 0;
        const bool is_much =
            block_reduce(in_crowded, Add{}) >= sample_len / tuning::distribution_crowded_parts;
        return span_several_ranks && is_much;
    }

    // `count` as a share of the sample, in the units of `Cell`. It is scaled down to the digits in use.
    __device__ uint16_t share_of(uint32_t count) const {
        const uint32_t whole = all_ones<uint16_t> * digits.for_any_keys / digit_count;
        return uint16_t((uint64_t(count) * whole) >> (bit_length(sample_len) - 1));
    }
};

// Lists the tiles of the first level, with a block for each group. If the keys are in order already, there
// are no groups, and this kernel writes the result.
template <class Code>
struct ListFirstTiles {
    static constexpr LaunchShape shape = {};
    List<Group<Code>> groups;
    List<Tile<Code>> tiles;
    OrderVerdicts verdicts;
    OrderedColumns columns;
    SampledRanks<Code> sampled;
    Sample<Code>* sample;

    __device__ void operator()() const {
        const InputOrder found = verdicts.found();
        if (found != InputOrder::Mixed) return columns.move<block_threads>(found);
        if (sample->digits.method == DigitsBy::Splitters) sampled.find_splitters(sample->table.splitters);
        __shared__ Tile<Code>* slots;
        groups.for_each([&](const Group<Code>& group) {
            const uint32_t first = group.first_tile();
            const uint32_t count = group.end_tile() - first;
            if (threadIdx.x == 0) slots = tiles.reserve(count);
            __syncthreads();
            for (uint32_t i = threadIdx.x; i < count; i += block_threads)
                slots[i] = group.bucket.tile(first + i, 0, 0);
        });
    }
};

}  // namespace rocprim_shim::distribution
