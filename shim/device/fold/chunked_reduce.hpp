// Computes: a reduction of each segment, for any fold. It is the second kernel of block/chunks.hpp.
// Method: a block finishes the segments whose end is in its chunk. One extra block takes the segments that
//   end where the data ends. A group of up to 32 lanes reduces each short segment. The long segments, and
//   the segment that began in an earlier chunk, are put on a list. The whole block then reduces each
//   listed segment.
//
//   Segments of similar lengths need no chunks, and so no first kernel. Each block then takes the same number
//   of whole segments.
// Shared memory: the list of long segments, and the memory of the block's fold.
// Barriers: one after the list is emptied, and one after it is filled.
#pragma once
#include "device/block/chunks.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// How the blocks share segments that are not cut into chunks. `Chunks::chunk_len` must then be 0, and the
// operator must commute.
struct WholeSegments {
    // 0 if there are chunks. A block may have at most `block_threads` long segments.
    unsigned per_block;
    // The lanes for each short segment, which are a power of two.
    unsigned group_lanes;
    size_t longest_short;
};

template <class Fold>
struct ChunkedReduce {
    static constexpr LaunchShape shape = {
        block_threads, sizeof(typename Fold::Accumulator) == 4 ? tuning::reduce_resident_blocks_32 : 0};
    Chunks<Fold> chunks;
    WholeSegments whole = {};

    // A long segment covers more than a 256th of the chunk. The one exception is the segment that began
    // before the chunk.
    static constexpr unsigned max_long_segments = block_threads + 1;

    __device__ void operator()() const {
        __shared__ size_t long_segments[max_long_segments];
        __shared__ unsigned long_count;
        const size_t first = first_segment_of(blockIdx.x);
        const size_t end =
            blockIdx.x + 1 == gridDim.x ? chunks.segments.true_count() : first_segment_of(blockIdx.x + 1);
        if (first == end) return;

        if (threadIdx.x == 0) long_count = 0;
        __syncthreads();
        reduce_short(first, end, long_segments, long_count);
        __syncthreads();
        for (unsigned k = 0; k < long_count; ++k) reduce_long(long_segments[k]);
    }

    __device__ size_t first_segment_of(size_t block) const {
        if (whole.per_block != 0) return block * whole.per_block;
        return first_segment_reaching(chunks.segments, chunks.begin(block));
    }

    // The lanes for each segment, a power of two, when `segment_count` segments end in the chunk.
    __device__ unsigned group_lanes_for(size_t segment_count) const {
        unsigned lanes = 1;
        while (lanes < warp_lanes && segment_count * lanes * tuning::reduce_items_per_lane < chunks.chunk_len)
            lanes *= 2;
        return lanes;
    }

    // Reduces the short segments among `first..end`, and lists the long segments.
    __device__ void reduce_short(size_t first, size_t end, size_t* long_segments,
                                 unsigned& long_count) const {
        const Fold& fold = chunks.fold;
        const size_t chunk_begin = chunks.begin(blockIdx.x);
        const unsigned group_lanes = whole.per_block != 0 ? whole.group_lanes : group_lanes_for(end - first);
        const unsigned lane_in_group = threadIdx.x % group_lanes;
        const size_t longest_short =
            whole.per_block != 0
                ? whole.longest_short
                : greater(group_lanes * tuning::reduce_max_items_per_lane, chunks.chunk_len / block_threads);

        for (size_t round = first; round < end; round += block_threads / group_lanes) {
            // A group with nothing to reduce takes an empty range, since every lane must join the shuffles.
            const size_t segment = round + threadIdx.x / group_lanes;
            const bool exists = segment < end;
            const size_t segment_begin = exists ? chunks.segments.begin(segment) : chunk_begin;
            const size_t segment_end = exists ? chunks.segments.end(segment) : chunk_begin;
            const bool is_long = segment_begin < chunk_begin || segment_end - segment_begin > longest_short;
            const size_t range_end = is_long ? segment_begin : segment_end;
            const auto total = group_fold(fold, segment_begin, range_end, group_lanes);

            const bool is_leader = exists && lane_in_group == 0;
            if (is_leader && is_long) {
                const unsigned slot = atomicAdd(&long_count, 1u);
                long_segments[slot] = segment;
            }
            if (is_leader && !is_long) fold.write_result(segment, segment_begin, total);
        }
    }

    __device__ void reduce_long(size_t segment) const {
        const size_t segment_begin = chunks.segments.begin(segment);
        const auto total = chunks.total(segment);
        if (threadIdx.x == 0) chunks.fold.write_result(segment, segment_begin, total);
    }
};

}  // namespace rocprim_shim
