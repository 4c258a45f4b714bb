// Computes: by one block, buckets for candidates that are too unevenly spread for `EvenBuckets`. A later
//   candidate never gets an earlier bucket.
// Method: a sorted sample of the candidates cuts their order into intervals, and each interval is divided
//   evenly: by position if both its ends have one rank, and otherwise by rank.
// Shared memory: this struct.
// Barriers: in `make`, one after the sample is written, those of `rank_sort`, and one after each of the outer
//   ends and the scales is written.
#pragma once
#include "device/block/candidates.hpp"
#include "device/block/even_buckets.hpp"
#include "device/block/striped_items.hpp"
#include "device/core/hash.hpp"

namespace rocprim_shim {

// Divides `0..len` into 2^count_bits stretches, and picks an index in stretch `number`. If no stretch is
// empty, no two picks are the same.
__device__ inline uint32_t pick_in_stretch(uint32_t number, unsigned count_bits, uint32_t len) {
    const auto begin = uint32_t(uint64_t(number) * len >> count_bits);
    const auto end = uint32_t(uint64_t(number + 1) * len >> count_bits);
    return begin + uint32_t(hash_below(number, end - begin));
}

template <class Node>
struct SampledBuckets {
    static constexpr unsigned most_intervals = 64;
    // A short list has an interval for about this many candidates.
    static constexpr unsigned least_interval_len = 8;
    using Code = decltype(Node::rank);
    // Interval i reaches from `ends[i]` to `ends[i + 1]`.
    Node ends[most_intervals + 1];
    // The buckets that one rank, or one position, gets in each interval.
    float scales[most_intervals];

    // The shape of the buckets, which the threads hold in registers.
    struct Shape {
        unsigned interval_bits;
        uint32_t buckets_per_interval;
    };

    // The list must be complete, with a barrier since it was written. It has at least `least_interval_len`
    // candidates. Every thread of the block must call it.
    template <unsigned Threads>
    __device__ Shape make(const Node* list, uint32_t len, CandidateBox<Code> box, uint32_t bucket_count) {
        static_assert(most_intervals <= lesser(candidates_for_rank_sort, Threads));
        const unsigned bits = bit_length(lesser(len / least_interval_len, uint32_t(most_intervals))) - 1;
        const Shape shape = {bits, bucket_count >> bits};
        const uint32_t count = 1u << bits;
        const uint32_t own = threadIdx.x;
        if (own < count) ends[own] = list[pick_in_stretch(own, bits, len)];
        __syncthreads();
        rank_sort<Threads>(ends, count);
        // The corners of the box close the first and the last interval.
        if (own == 0) {
            ends[0] = {box.positions.least, box.ranks.least};
            ends[count] = {box.positions.greatest, box.ranks.greatest};
        }
        __syncthreads();
        // An exact division would call a subroutine. After a call that only some lanes make, ptxas no longer
        // keeps a warp together in the kernel's other loops.
        if (own < count)
            scales[own] = __fdividef(float(shape.buckets_per_interval), offset_in(own, ends[own + 1]) + 1);
        __syncthreads();
        return shape;
    }

    template <unsigned Threads, unsigned Rounds>
    __device__ void find(Shape shape, StripedItems<Threads, Rounds> items, const Node (&nodes)[Rounds],
                         uint32_t (&buckets)[Rounds]) const {
        uint32_t(&intervals)[Rounds] = buckets;
        items.for_each_in_batches([&](unsigned k) { intervals[k] = 0; });
#pragma unroll 1
        for (uint32_t step = (1u << shape.interval_bits) / 2; step != 0; step /= 2)
            items.for_each_in_batches(
                [&](unsigned k) { intervals[k] += nodes[k] < ends[intervals[k] + step] ? 0 : step; });
        items.for_each_in_batches([&](unsigned k) {
            // Rounding keeps the order of the offsets.
            const auto within = uint32_t(offset_in(intervals[k], nodes[k]) * scales[intervals[k]]);
            buckets[k] =
                intervals[k] * shape.buckets_per_interval + lesser(within, shape.buckets_per_interval - 1);
        });
    }

private:
    __device__ float offset_in(uint32_t interval, Node node) const {
        const Node low = ends[interval];
        const bool has_one_rank = low.rank == ends[interval + 1].rank;
        return float(has_one_rank ? Code(node.position - low.position) : Code(node.rank - low.rank));
    }
};

}  // namespace rocprim_shim
