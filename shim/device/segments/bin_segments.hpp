// Computes: the segment plan of block/segment_plan.hpp, in two launches. The first launch counts the entries
//   of each bin, and the second writes the entries. The order within a bin is not deterministic, and changes
//   no result.
// Method: a counting sort by atomics. A thread reserves room in its block's share of a bin, and the block
//   then reserves that share with one global atomic.
// Shared memory: a counter for each bin, which then becomes the index of the block's first entry in that bin.
// Barriers: after the counters are cleared, after they are complete, and after they become indices.
#pragma once
#include "device/block/segment_plan.hpp"
#include "device/core/kernel.hpp"
#include "device/segments/tuning.hpp"

namespace rocprim_shim {

static_assert(tuning::highest_joined_bin <= sort_tile_bits,
              "a short segment must stay in a bin of short ones");

__device__ inline const BinSizes& sizes_in(const BinSizes& sizes) { return sizes; }
__device__ inline const BinSizes& sizes_in(const BinSizes* sizes) { return *sizes; }

// `Sizes` is `BinSizes`, or a pointer to them in device memory.
template <class Sizes>
struct BinSegments {
    static constexpr LaunchShape shape = {};
    const uint32_t* begins;
    const uint32_t* ends;
    uint32_t count;
    // The kernel adds each bin's number of entries to these counters, which must start at 0.
    BinSizes* totals;
    // In the second launch, these are the first launch's totals and the list to write. In the first launch
    // they are zeros and null.
    Sizes sizes;
    PlanEntry* entries;

    static constexpr unsigned items = tuning::bin_items;
    static constexpr unsigned tile = items * block_threads;
    static_assert(bin_count <= block_threads);

    __device__ void operator()() const {
        __shared__ uint32_t block_bins[bin_count];
        if (threadIdx.x < bin_count) block_bins[threadIdx.x] = 0;
        __syncthreads();

        const uint32_t first = blockIdx.x * tile + threadIdx.x;
        const unsigned lowest_bin = lowest_bin_in_use();
        const auto bin_for = [&](uint32_t len) { return greater(bin_of(len), lowest_bin); };
        uint32_t lens[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const uint32_t segment = first + k * block_threads;
            // The offsets may not have been checked yet.
            lens[k] = segment < count ? lesser(ends[segment] - begins[segment], uint32_t(segment_limit)) : 0;
        }
        uint32_t index_in_block[items] = {};
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (lens[k] != 0) index_in_block[k] = atomicAdd(&block_bins[bin_for(lens[k])], tiles_in(lens[k]));
        __syncthreads();

        const unsigned bin = threadIdx.x;
        if (bin < bin_count && block_bins[bin] != 0) {
            const uint32_t index_in_bin = atomicAdd(&totals->entries[bin], block_bins[bin]);
            block_bins[bin] = sizes_in(sizes).entries_above(bin) + index_in_bin;
        }
        if (!entries) return;
        __syncthreads();

#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            if (lens[k] == 0) continue;
            PlanEntry* const to = entries + block_bins[bin_for(lens[k])] + index_in_block[k];
            write_entries(first + k * block_threads, lens[k], to);
        }
    }

    // The host's `join_lowest_bins` may have moved the counts of the lowest bins into a higher bin. The
    // segments of those bins must then go to that higher bin.
    __device__ unsigned lowest_bin_in_use() const {
        unsigned lowest = 0;
#pragma unroll
        for (int bin = bin_count - 1; bin >= 0; --bin)
            lowest = sizes_in(sizes).entries[bin] != 0 ? bin : lowest;
        return lowest;
    }

    __device__ void write_entries(uint32_t segment, uint32_t len, PlanEntry* to) const {
        if (len <= sort_tile) {
            to->short_entry = {begins[segment], len};
            return;
        }
        for (uint32_t index = 0; index < tiles_in(len); ++index) to[index].long_entry = {segment, index};
    }
};

}  // namespace rocprim_shim
