// Computes: the splitters of the sample sort, from a short sample.
// Method: an item's place is the number of items below it. Every block loads the whole sample, and each warp
//   counts for a few items. That is far more work than a sort, but the whole GPU shares it.
// Shared memory: the sample.
// Barriers: one after the sample is written.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/vectors.hpp"
#include "device/sort/sample/items.hpp"

namespace rocprim_shim::sample_sort {

template <class Code>
struct RankSample {
    static constexpr unsigned max_len = 1 << tuning::sample_sort_ranked_bits;
    static constexpr unsigned items_per_warp = 2;
    static constexpr unsigned items_per_block = threads / warp_lanes * items_per_warp;
    static constexpr LaunchShape shape = {threads, 0, max_len * sizeof(Item<Code>)};
    // Its length is a multiple of `items_per_block`.
    Source<Code> sample;
    Sink<Code> splitters;
    // The last blocks of the grid write these.
    OrderVerdicts verdicts;

    __device__ void operator()() const {
        const uint32_t sample_blocks = gridDim.x - verdicts.blocks();
        if (blockIdx.x >= sample_blocks)
            return verdicts.check_slice<threads>(blockIdx.x - sample_blocks, sample.order, sample.keys,
                                                 sample.key_count);
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, shape.large_shared_bytes / vector_bytes);
        Item<Code>* const all = reinterpret_cast<Item<Code>*>(memory);
        const uint32_t len = sample.len();
        constexpr unsigned rounds = max_len / threads;
        Item<Code> loaded[rounds];
        const Striped<rounds> range = {len};
        sample.load(0, range, loaded);
        range.for_each([&](unsigned k) { all[striped<threads>(k)] = loaded[k]; });
        __syncthreads();

        Item<Code> own[items_per_warp];
        uint32_t below[items_per_warp] = {};
#pragma unroll
        for (unsigned k = 0; k < items_per_warp; ++k)
            own[k] = all[blockIdx.x * items_per_block + warp() * items_per_warp + k];
#pragma unroll 4
        for (uint32_t index = lane(); index < len; index += warp_lanes) {
            const Item<Code> other = all[index];
#pragma unroll
            for (unsigned k = 0; k < items_per_warp; ++k) below[k] += other < own[k];
        }
#pragma unroll
        for (unsigned k = 0; k < items_per_warp; ++k) {
            const uint32_t place = warp_reduce(below[k], warp_lanes, Add{});
            if (lane() == 0) splitters.store_item(place, own[k]);
        }
    }
};

}  // namespace rocprim_shim::sample_sort
