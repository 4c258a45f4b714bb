// Selection in two kernels: one marks the elements that pass, a bit each, and the other emits them in order.
// No block waits for another.
#pragma once
#include "block.hpp"
#include "kernel.hpp"

namespace rocprim_shim::kernels {

// A word of marks for each thread.
constexpr unsigned mark_tile = 32 * block_threads;

struct Marks {
    uint32_t* words;
    // The marks in each tile, and then their running sums.
    uint32_t* counts;
    uint32_t len;

    SHIM_FN uint32_t tiles() const { return (len + mark_tile - 1) / mark_tile; }
};

// `test.load(i)` reads what `test(loaded, i)` decides by.
template <class Test>
struct Mark {
    Marks marks;
    Test test;

    __device__ void operator()() const {
        constexpr unsigned batch = 8;
        const uint32_t first = blockIdx.x * mark_tile + group() * 32 * group_lanes + lane();
        uint32_t own = 0;
#pragma unroll 1
        for (unsigned word = 0; word < group_lanes; word += batch) {
            decltype(test.load(0)) loaded[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; ++k)
                loaded[k] = test.load(lesser(first + (word + k) * 32, marks.len - 1));
#pragma unroll
            for (unsigned k = 0; k < batch; ++k) {
                const uint32_t i = first + (word + k) * 32;
                const uint32_t votes = vendor::ballot((i < marks.len) & test(loaded[k], i));
                own = lane() == word + k ? votes : own;
            }
        }
        marks.words[blockIdx.x * block_threads + threadIdx.x] = own;
        const uint32_t count = block_reduce(uint32_t(__popc(own)), Add{});
        if (threadIdx.x == 0) marks.counts[blockIdx.x] = count;
    }
};

// Runs `emit(to, from)` for the marked elements; or with `rest`, for the others, which go after those.
template <class Emit>
struct Compact {
    Marks marks;
    bool rest;
    Emit emit;

    __device__ void operator()() const {
        __shared__ uint16_t chosen[mark_tile];
        const uint32_t start = blockIdx.x * mark_tile, first = threadIdx.x * 32;
        const uint32_t left = marks.len - lesser(start + first, marks.len);
        uint32_t word = marks.words[blockIdx.x * block_threads + threadIdx.x];
        uint32_t to = blockIdx.x ? marks.counts[blockIdx.x - 1] : 0, count = 0;
        if (rest) {
            word = ~word & (left < 32 ? (1u << left) - 1 : ~0u);
            to = marks.counts[gridDim.x - 1] + start - to;
        }
        uint32_t at = block_exclusive_scan(uint32_t(__popc(word)), count, Add{});
        for (; word; word &= word - 1) chosen[at++] = uint16_t(first + __ffs(word) - 1);
        __syncthreads();
        for (uint32_t i = threadIdx.x; i < count; i += block_threads) emit(to + i, start + chosen[i]);
        if (!rest && threadIdx.x == 0 && blockIdx.x + 1 == gridDim.x) emit.finish(to + count, marks.len);
    }
};

}  // namespace rocprim_shim::kernels
