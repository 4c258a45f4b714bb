// Computes: for each bucket of a level of the distribution sort, where the keys of each digit go, and what
//   becomes of them there: a bucket of the next level, or a part of a leaf.
// Method: a block takes a bucket, and a thread a digit. A scan of the digits' counts gives their parts of the
//   bucket. Short parts are joined greedily, from the left, into leaves that are as long as they can be.
// Shared memory: for each digit, where its part ends, where a leaf that starts with it would end, and whether
//   one does.
// Barriers: after each of those is written, and those of a block scan.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/search.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

template <class Code, bool IsSampled>
struct PlanSplits {
    static constexpr LaunchShape shape = {digit_count};
    Pass<Code> pass;
    Level<Code> next_level;
    Leaves leaves;

    __device__ void operator()() const {
        const LevelSize size = *pass.level.size;
        if (blockIdx.x >= size.buckets) return;
        const Cell* const cells = share_cells<IsSampled, digit_count>(pass.cells);
        if constexpr (IsSampled) __syncthreads();
        for (uint32_t index = blockIdx.x; index < size.buckets; index += gridDim.x)
            plan(index, size.tiles, cells);
    }

    __device__ void plan(uint32_t index, uint32_t level_tiles, const Cell* cells) const {
        const Bucket<Code>& bucket = pass.level.buckets[index];
        const Range whole = bucket.range;
        const Extent<Code> extent = {Code(bucket.least), Code(bucket.greatest)};
        const DigitOfRank<Code, IsSampled> digit_of = {bucket.spread, cells};
        const uint32_t end_tile = bucket.first_tile + uint32_t(divide_up(whole.len, tile_len<Code>));
        const uint32_t digit = threadIdx.x;
        if (digit_of(extent.least) == digit_of(extent.greatest)) {
            // Nothing moves. The next level has the keys' true range.
            for (uint32_t tile = bucket.first_tile + digit; tile < end_tile; tile += digit_count)
                pass.level.tiles[tile].len = 0;
            list_long_part(whole.only_if(digit == 0), extent);
            return;
        }

        const uint32_t earlier_buckets = pass.counts.before(bucket.first_tile, level_tiles, digit);
        const uint32_t len = pass.counts.before(end_tile, level_tiles, digit) - earlier_buckets;
        const uint32_t begin = whole.begin + wide_block_exclusive_sum<digit_count>(len);
        // It may wrap around, and then wraps back when a count is added.
        pass.counts.bucket_offsets[index * digit_count + digit] = begin - earlier_buckets;

        const Range part = {begin, len, buffer_after(whole.buffer), 0};
        const bool is_long = len > leaf_len<Code>;
        list_long_part(part.only_if(is_long), is_long ? ranks_with_digit(digit_of, digit, extent) : extent);
        list_leaves<Code>(leaves, leaf_that_starts_with(part));
    }

    // A part whose keys are all equal is sorted, and becomes leaves only if it must be copied to the output.
    // Every lane of the warp must call it.
    __device__ void list_long_part(const Range& part, const Extent<Code>& extent) const {
        const bool is_sorted = extent.least == extent.greatest;
        const bool is_in_output = elements_in<char>(pass.keys, part.buffer) == pass.keys.output;
        list_leaves<Code>(leaves, part.only_if(is_sorted && !is_in_output));
        list_bucket(next_level, part.only_if(!is_sorted), Spread<Code>::of(extent.least, extent.greatest));
    }

    // Some rank within `extent` has this digit. It finds the first and the last that do, a bit at a time.
    __device__ static Extent<Code> ranks_with_digit(const DigitOfRank<Code, IsSampled>& digit_of,
                                                    uint32_t digit, const Extent<Code>& extent) {
        Code first = extent.greatest;
        Code last = extent.least;
        for (Code step = Code(1) << (bit_length(Code(extent.greatest - extent.least)) - 1); step != 0;
             step /= 2) {
            const Code earlier = first - lesser<Code>(step, first - extent.least);
            const Code later = last + lesser<Code>(step, extent.greatest - last);
            first = digit_of(earlier) >= digit ? earlier : first;
            last = digit_of(later) <= digit ? later : last;
        }
        return {first, last};
    }

    // It is empty if none does. Every thread of the block must call it.
    __device__ static Range leaf_that_starts_with(const Range& part) {
        __shared__ uint32_t part_ends[digit_count];
        __shared__ uint32_t next_starts[digit_count];
        __shared__ bool starts_leaf[digit_count];
        const uint32_t digit = threadIdx.x;
        part_ends[digit] = part.begin + part.len;
        starts_leaf[digit] = false;
        __syncthreads();
        const auto fits = [&](uint32_t other) { return part_ends[other] - part.begin <= leaf_len<Code>; };
        const uint32_t end_digit = partition_point(digit, digit_count, fits);
        const uint32_t len = end_digit == digit ? 0 : part_ends[end_digit - 1] - part.begin;
        next_starts[digit] = greater(end_digit, digit + 1);
        __syncthreads();
        if (digit == 0)
            for (uint32_t start = 0; start < digit_count; start = next_starts[start])
                starts_leaf[start] = true;
        __syncthreads();
        return {part.begin, starts_leaf[digit] ? len : 0, part.buffer, 0};
    }
};

}  // namespace rocprim_shim::distribution
