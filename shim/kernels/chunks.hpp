// The frame of our scan and reduce. The data is cut into equal chunks, a block each, wherever the segments
// lie, so the work is even for any mix of lengths. A first kernel reduces each chunk's tail: its part of the
// segment that reaches its end. A second does the rest, taking in the tails that lead up to its chunk.
//
// No block waits for another, and the order of operations depends on the lengths alone.
#pragma once
#include "group_search.hpp"
#include "support/segments.hpp"

namespace rocprim_shim::kernels {

// An odd count keeps a thread's run of items in shared memory free of bank conflicts.
constexpr unsigned fold_items = 11, fold_tile = fold_items * block_threads;

// About four blocks for each one that the largest GPUs hold at once, which evens out their ends. A block may
// read every earlier tail, so more would cost more.
constexpr size_t max_chunks = 4096;

// Folds the elements `first`, `first + step`, ... below `end`.
template <class Fold>
__device__ auto fold_strided(const Fold& fold, size_t first, size_t end, unsigned step) {
    constexpr unsigned unroll = 8;
    auto total = fold.identity();
    fold.read([&](auto load) {
        size_t i = first;
        for (; i + (unroll - 1) * step < end; i += unroll * step) {
            decltype(total) items[unroll];
#pragma unroll
            for (unsigned k = 0; k < unroll; ++k) items[k] = load(i + k * step);
#pragma unroll
            for (unsigned k = 1; k < unroll; ++k) items[0] = fold(items[0], items[k]);
            total = fold(total, items[0]);
        }
        // The rest are loaded together too, since short segments have nothing else.
        if (i >= end) return;
        decltype(total) items[unroll - 1];
#pragma unroll
        for (unsigned k = 0; k < unroll - 1; ++k)
            items[k] = i + k * step < end ? load(i + k * step) : fold.identity();
#pragma unroll
        for (unsigned k = 0; k < unroll - 1; ++k) total = fold(total, items[k]);
    });
    return total;
}

template <class Fold>
struct Chunks {
    using Accumulator = typename Fold::Accumulator;
    Fold fold;
    Segments segments;
    size_t chunk_len, count;
    Accumulator* tails;

    // Chunk `count` is empty, and starts where the data ends.
    __device__ size_t start(size_t chunk) const { return lesser(chunk * chunk_len, segments.extent); }

    // As `segments.first_reaching`, but quicker. Every thread of the block must call
    // it.
    __device__ size_t first_reaching(size_t position) const {
        if (position == 0) return 0;
        if (!segments.begins)
            return position <= segments.longest ? 0 : divide_up(position - segments.longest, segments.stride);
        return group_first_reaching(segments.ends, uint32_t(segments.size()), position);
    }

    // This thread's share of the tails that `segment`, which reaches this block's chunk, has before it.
    __device__ Accumulator share_of_tails(size_t segment) const {
        Accumulator total = fold.identity();
        const size_t begin = segments.begin(segment);
        if (begin >= start(blockIdx.x)) return total;
        for (size_t chunk = begin / chunk_len + threadIdx.x; chunk < blockIdx.x; chunk += block_threads)
            total = fold(total, tails[chunk]);
        return total;
    }

    // The first kernel.
    __device__ void operator()() const {
        const size_t end = start(blockIdx.x + 1);
        const size_t begin = greater(segments.begin(first_reaching(end)), start(blockIdx.x));
        const Accumulator tail =
            block_reduce(fold_strided(fold, begin + threadIdx.x, end, block_threads), fold);
        if (threadIdx.x == 0) tails[blockIdx.x] = tail;
    }
};

// Cuts the data, and queues the first kernel. There is at least one segment.
template <class Fold>
Chunks<Fold> reduce_tails(Call& call, const Fold& fold, const Segments& segments) {
    const size_t tiles = divide_up(segments.extent, fold_tile);
    const size_t chunk_len = greater<size_t>(divide_up(tiles, max_chunks), 1) * fold_tile;
    const size_t count = divide_up(segments.extent, chunk_len);
    const Chunks<Fold> chunks{fold, segments, chunk_len, count, call.take<typename Fold::Accumulator>(count)};
    call.launch(count, chunks);
    return chunks;
}

}  // namespace rocprim_shim::kernels
