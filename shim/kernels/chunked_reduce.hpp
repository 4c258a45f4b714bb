// A segmented reduction of any fold. A block finishes the segments that end in its chunk.
#pragma once
#include "chunks.hpp"

namespace rocprim_shim::kernels {

template <class Fold>
struct ChunkedReduce {
    // A few lanes share a segment: enough for this many elements each at the chunk's mean length.
    static constexpr size_t lane_items = 8;
    // A segment with more than this for each lane would hold up the others, and is left to the whole block.
    static constexpr size_t most_lane_items = 128;

    Chunks<Fold> chunks;

    __device__ void operator()() const {
        __shared__ size_t long_segments[block_threads + 1];
        __shared__ unsigned long_count;
        const Fold& fold = chunks.fold;
        const Segments& segments = chunks.segments;
        const size_t start = chunks.start(blockIdx.x), first = chunks.first_reaching(start);
        const size_t last = blockIdx.x == chunks.count ? segments.size()
                                                       : chunks.first_reaching(chunks.start(blockIdx.x + 1));
        if (first == last) return;

        unsigned width = 1;
        while (width < group_lanes && (last - first) * width * lane_items < chunks.chunk_len) width *= 2;
        // A chunk holds no more segments longer than this than the list has room for.
        const size_t longest = greater(width * most_lane_items, chunks.chunk_len / block_threads);

        if (threadIdx.x == 0) long_count = 0;
        __syncthreads();
        for (size_t round = first; round < last; round += block_threads / width) {
            const size_t segment = round + threadIdx.x / width;
            const bool leader = segment < last && threadIdx.x % width == 0;
            const size_t begin = segment < last ? segments.begin(segment) : start;
            const size_t end = segment < last ? segments.end(segment) : start;
            const bool is_long = begin < start || end - begin > longest;
            const auto share = fold_strided(fold, begin + threadIdx.x % width, is_long ? begin : end, width);
            const auto total = lanes_reduce(share, width, fold);
            if (leader && is_long) long_segments[atomicAdd(&long_count, 1u)] = segment;
            if (leader && !is_long) fold.write_result(segment, begin, total);
        }
        __syncthreads();

        for (unsigned k = 0; k < long_count; ++k) {
            const size_t segment = long_segments[k], begin = segments.begin(segment);
            const auto share =
                fold_strided(fold, greater(begin, start) + threadIdx.x, segments.end(segment), block_threads);
            const auto total = block_reduce(fold(chunks.share_of_tails(segment), share), fold);
            if (threadIdx.x == 0) fold.write_result(segment, begin, total);
        }
    }
};

template <class Fold>
void chunked_reduce(Call& call, const Fold& fold, const Segments& segments) {
    if (segments.count == 0) return;
    const Chunks<Fold> chunks = reduce_tails(call, fold, segments);
    call.launch(chunks.count + 1, ChunkedReduce<Fold>{chunks});
}

}  // namespace rocprim_shim::kernels
