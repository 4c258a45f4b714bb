// Computes: the `DigitCounts` of a level of the distribution sort, and the least and greatest rank in each
//   bucket.
// Method: a block of `CountDigits` walks through its group of tiles with one running histogram, and saves
//   that before each tile. `SumGroups` then scans the groups' totals.
// Shared memory: the histogram, and at the first level the cells.
// Barriers: before and after each tile is counted.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/distribution/items.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

// A block for each group.
template <class Code, bool IsSampled>
struct CountDigits {
    static constexpr unsigned threads = tuning::distribution_split_threads;
    static constexpr LaunchShape shape = {threads, tuning::distribution_count_resident_blocks};
    static_assert(threads >= digit_count);
    Pass<Code> pass;

    __device__ void operator()() const {
        __shared__ uint32_t histogram[digit_count];
        const uint32_t tiles = pass.level.size->tiles;
        const uint32_t group_len = pass.counts.group_len(tiles);
        const uint32_t first = blockIdx.x * group_len;
        if (tiles == 0 || first > tiles) return;
        const uint32_t end = lesser(first + group_len, tiles);

        const Cell* const cells = share_cells<IsSampled, threads>(pass.cells);
        const bool has_digit = threadIdx.x < digit_count;
        const auto save_histogram = [&](uint32_t* table, uint32_t row) {
            if (has_digit) table[row * digit_count + threadIdx.x] = histogram[threadIdx.x];
        };
        if (has_digit) histogram[threadIdx.x] = 0;
        auto extent = Extent<Code>::empty();
        for (uint32_t index = first; index < end; ++index) {
            const Range tile = pass.level.tiles[index];
            const bool leaves_bucket = index + 1 == end || pass.level.tiles[index + 1].bucket != tile.bucket;
            Bucket<Code>& bucket = pass.level.buckets[tile.bucket];
            save_histogram(pass.counts.before_tile, index);
            count(tile, {bucket.spread, cells}, histogram, extent);
            if (leaves_bucket) {
                add_to_bucket(extent, bucket);
                extent = Extent<Code>::empty();
            }
        }
        if (end < first + group_len) save_histogram(pass.counts.before_tile, end);
        save_histogram(pass.counts.before_group, blockIdx.x);
    }

    __device__ void count(const Range& tile, DigitOfRank<Code, IsSampled> digit_of, uint32_t* histogram,
                          Extent<Code>& extent) const {
        const auto items = Items<split_items<Code>>::of(tile.len);
        Code keys[split_items<Code>];
        items.load(tile.template elements<Code>(pass.keys), keys);
        __syncthreads();
        items.for_each([&](unsigned k) {
            const Code rank = pass.order.rank(keys[k]);
            extent.add(rank);
            atomicAdd(&histogram[digit_of(rank)], 1u);
        });
        __syncthreads();
    }

    __device__ static void add_to_bucket(Extent<Code> extent, Bucket<Code>& bucket) {
        extent = extent.template of_block<threads>();
        if (threadIdx.x != 0) return;
        atomicMin(&bucket.least, typename Bucket<Code>::Atomic(extent.least));
        atomicMax(&bucket.greatest, typename Bucket<Code>::Atomic(extent.greatest));
    }
};

// A block for each digit.
struct SumGroups {
    static constexpr LaunchShape shape = {};
    static constexpr unsigned items = divide_up(tuning::distribution_max_groups, block_threads);
    const LevelSize* size;
    DigitCounts counts;

    __device__ void operator()() const {
        const uint32_t tiles = size->tiles;
        if (tiles == 0) return;
        const uint32_t used_groups = tiles / counts.group_len(tiles) + 1;
        const uint32_t first = threadIdx.x * items;
        uint32_t* const column = counts.before_group + blockIdx.x;
        uint32_t totals[items];
        uint32_t sum = 0;
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            totals[k] = first + k < used_groups ? column[(first + k) * digit_count] : 0;
            sum += totals[k];
        }
        uint32_t before = wide_block_exclusive_sum<block_threads>(sum);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            if (first + k < used_groups) column[(first + k) * digit_count] = before;
            before += totals[k];
        }
    }
};

}  // namespace rocprim_shim::distribution
