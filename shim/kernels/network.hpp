// A sorting network across a block. Each thread holds 16 consecutive words of the block's tile.
#pragma once
#include "block.hpp"

namespace rocprim_shim::kernels {

constexpr unsigned network_item_bits = 4, network_items = 1 << network_item_bits;
constexpr unsigned tile_bits = 12, tile_len = 1 << tile_bits;
static_assert(tile_len == network_items * block_threads);

// Every exchange moves the lesser word down. So padding that starts in order at the end never moves.
struct Network {
    uint32_t (&items)[network_items];
    // `spread(tile_len)` words, which nothing else is using.
    uint32_t* shared;
    // False if this thread's wave holds only padding.
    bool busy;

    __device__ void exchange(unsigned low, unsigned high) const {
        const uint32_t a = items[low], b = items[high];
        items[low] = min(a, b), items[high] = max(a, b);
    }

    // Batcher's odd-even merge of the thread's sorted runs of `Run` words.
    template <unsigned Run, unsigned Distance = Run>
    __device__ void merge_own() const {
        constexpr unsigned first = Distance % Run;
#pragma unroll
        for (unsigned j = first; j + Distance < network_items; ++j)
            if ((j - first) / Distance % 2 == 0 && j / (2 * Run) == (j + Distance) / (2 * Run))
                exchange(j, j + Distance);
        if constexpr (Distance > 1) merge_own<Run, Distance / 2>();
    }

    // The steps of a bitonic merge that stay within a thread.
    template <unsigned Distance = network_items / 2>
    __device__ void finish_merge() const {
#pragma unroll
        for (unsigned j = 0; j < network_items; ++j)
            if (!(j & Distance)) exchange(j, j + Distance);
        if constexpr (Distance > 1) finish_merge<Distance / 2>();
    }

    // A step of a bitonic merge between threads `distance` apart. Its first step is `Mirrored`.
    template <bool Mirrored>
    __device__ void exchange_across(unsigned distance) const {
        const unsigned partner = threadIdx.x ^ (Mirrored ? 2 * distance - 1 : distance);
        const bool upper = threadIdx.x & distance;
        const auto keep = [&](auto theirs) {
#pragma unroll
            for (unsigned j = 0; j < network_items / 2; ++j) {
                const unsigned m = network_items - 1 - j;
                const uint32_t a = theirs(Mirrored ? m : j), b = theirs(Mirrored ? j : m);
                if ((a < items[j]) != upper) items[j] = a;
                if ((b < items[m]) != upper) items[m] = b;
            }
        };
        if (distance < group_lanes) {
            if (busy) keep([&](unsigned j) { return vendor::shuffle(items[j], partner % group_lanes); });
            return;
        }
#pragma unroll
        for (unsigned j = 0; j < network_items; ++j) shared[j * block_threads + threadIdx.x] = items[j];
        __syncthreads();
        if (busy) keep([&](unsigned j) { return shared[j * block_threads + partner]; });
        __syncthreads();
    }

    // Sorts each aligned run of 2^bits words. Every thread of the block must call it.
    __device__ void sort(unsigned bits) const {
        if (busy) {
            if (bits > 0) merge_own<1>();
            if (bits > 1) merge_own<2>();
            if (bits > 2) merge_own<4>();
            if (bits > 3) merge_own<8>();
        }
#pragma unroll 1
        for (unsigned half = 1; half * network_items < 1u << bits; half *= 2) {
            exchange_across<true>(half);
#pragma unroll 1
            for (unsigned distance = half / 2; distance > 0; distance /= 2) exchange_across<false>(distance);
            if (busy) finish_merge();
        }
    }
};

}  // namespace rocprim_shim::kernels
