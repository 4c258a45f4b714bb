// Selection in two kernels: one marks the elements that pass, a bit each, and the other emits them in order.
// No block waits for another.
#pragma once
#include "block.hpp"
#include "columns.hpp"
#include "kernel.hpp"

namespace rocprim_shim::kernels {

// A word of marks for each thread.
constexpr unsigned mark_items = 16, mark_tile = mark_items * block_threads;

struct Marks {
    uint16_t* words;
    // The marks in each tile, and then their running sums.
    uint32_t* counts;
    uint32_t len;

    SHIM_FN uint32_t tiles() const { return (len + mark_tile - 1) / mark_tile; }
};

// `test.load(i, is_first)` reads what `test(loaded, is_first)` decides by.
template <class Test>
struct Mark {
    Marks marks;
    Test test;

    __device__ void operator()() const {
        const uint32_t first = blockIdx.x * mark_tile + group() * mark_items * group_lanes + lane();
        uint32_t own = 0;
        const auto vote = [&](unsigned k, bool passes) {
            const uint32_t votes = vendor::ballot(passes);
            own = lane() / 2 == k ? votes : own;
        };
        if (blockIdx.x > 0 && blockIdx.x + 1 < gridDim.x) {
            decltype(test.load(0, false)) loaded[mark_items];
#pragma unroll
            for (unsigned k = 0; k < mark_items; ++k)
                loaded[k] = test.load(size_t(first) + k * group_lanes, false);
#pragma unroll
            for (unsigned k = 0; k < mark_items; ++k) vote(k, test(loaded[k], false));
        } else {
#pragma unroll 4
            for (unsigned k = 0; k < mark_items; ++k) {
                const uint32_t i = first + k * group_lanes, at = lesser(i, marks.len - 1);
                vote(k, (i == at) & test(test.load(at, at == 0), at == 0));
            }
        }
        own = own >> lane() % 2 * mark_items & 0xFFFF;
        marks.words[blockIdx.x * block_threads + threadIdx.x] = uint16_t(own);
        const uint32_t count = block_reduce(uint32_t(__popc(own)), Add{});
        if (threadIdx.x == 0) marks.counts[blockIdx.x] = count;
    }
};

// Writes where in the tile each of this thread's marks is.
__device__ inline void list_marks(uint32_t word, uint16_t* list) {
    for (; word; word &= word - 1) *list++ = uint16_t(threadIdx.x * mark_items + __ffs(word) - 1);
}

// Copies the key of a run, with +0 for a run of zeros.
struct RunKeys {
    LoadLow input;
    StoreLow output;
    uint64_t minus_zero;

    static RunKeys of(rocprim_shim_numbers keys, void* output) {
        const size_t size = format_of(keys.type).size;
        return {{keys.data, size}, {output, size}, Order<uint64_t>::of(keys.type, false).sign};
    }
    __device__ uint64_t load(uint32_t start) const {
        const uint64_t key = input(start);
        return key == minus_zero ? 0 : key;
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
        const uint32_t start = blockIdx.x * mark_tile, first = threadIdx.x * mark_items;
        const uint32_t left = marks.len - lesser(start + first, marks.len);
        uint32_t word = marks.words[blockIdx.x * block_threads + threadIdx.x];
        uint32_t to = blockIdx.x ? marks.counts[blockIdx.x - 1] : 0, count = 0;
        if (rest) {
            word = ~word & ((1u << lesser(left, uint32_t(mark_items))) - 1);
            to = marks.counts[gridDim.x - 1] + start - to;
        }
        list_marks(word, chosen + block_exclusive_scan(uint32_t(__popc(word)), count, Add{}));
        __syncthreads();
        for (uint32_t i = threadIdx.x; i < count; i += block_threads) emit(to + i, start + chosen[i]);
        if (!rest && threadIdx.x == 0 && blockIdx.x + 1 == gridDim.x) emit.finish(to + count, marks.len);
    }
};

}  // namespace rocprim_shim::kernels
