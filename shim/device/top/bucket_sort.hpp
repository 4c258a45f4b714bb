// Computes: a sort, by one block of `Threads` threads, of up to `Capacity` candidates in shared memory.
// Method: a bucket sort. The range of the ranks is cut evenly into buckets; and if there are buckets to
//   spare, so is the range of the positions, which parts equal ranks. Often many candidates tie for the last
//   rank, as in masked logits, so those have half of the buckets to themselves.
//
//   A counting sort groups the candidates by bucket, and each then counts those of its bucket that come
//   before it. If a bucket is too full for that, the bitonic sort runs instead.
// Shared memory: the caller's list, complete and with a barrier since it was written; and the caller's
//   counter for each bucket, which is free.
// Barriers: between each two of the steps above, and at the end.
#pragma once
#include "device/top/candidates.hpp"

namespace rocprim_shim {

// A function from candidates to 2^BucketBits buckets, which never falls as the candidates rise.
template <class Code, unsigned BucketBits>
struct BucketMap {
    // The least and the greatest of each field.
    struct Box {
        Code low_rank;
        Code high_rank;
        uint32_t low_position;
        uint32_t high_position;

        __device__ static Box of(Candidate<Code> node) {
            return {node.rank, node.rank, node.position, node.position};
        }
        __device__ static Box join(Box a, Box b) {
            return {lesser(a.low_rank, b.low_rank), greater(a.high_rank, b.high_rank),
                    lesser(a.low_position, b.low_position), greater(a.high_position, b.high_position)};
        }
    };

    Box box;
    unsigned rank_shift;
    // The low bits of the bucket that come from the position.
    unsigned position_bits;
    unsigned position_shift;
    unsigned last_ties_shift;

    __device__ explicit BucketMap(Box box) : box(box) {
        constexpr unsigned bucket_bits = BucketBits - 1;
        const unsigned rank_width = bit_length(box.high_rank - box.low_rank);
        const unsigned position_width = bit_length(box.high_position - box.low_position);
        const unsigned rank_bits = lesser(rank_width, bucket_bits);
        rank_shift = rank_width - rank_bits;
        position_bits = lesser(position_width, bucket_bits - rank_bits);
        position_shift = position_width - position_bits;
        last_ties_shift = position_width - lesser(position_width, bucket_bits);
    }

    __device__ uint32_t operator()(Candidate<Code> node) const {
        constexpr uint32_t upper_half = 1 << (BucketBits - 1);
        const uint32_t position = node.position - box.low_position;
        if (node.rank == box.high_rank) return upper_half | (position >> last_ties_shift);
        const auto by_rank = uint32_t((node.rank - box.low_rank) >> rank_shift);
        const auto by_position = uint32_t(uint64_t(position) >> position_shift);
        return (by_rank << position_bits) | by_position;
    }
};

// Replaces each of `Count` counters by the sum of those before it, and returns the greatest of this thread's.
// There must be a barrier since they were written, and another before the sums are read.
template <unsigned Threads, unsigned Count>
__device__ uint32_t scan_counters(uint32_t* counters) {
    constexpr unsigned items = Count / Threads;
    uint32_t* const blocked = counters + threadIdx.x * items;
    uint32_t counts[items];
    uint32_t total = 0;
    uint32_t greatest = 0;
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
        counts[k] = blocked[k];
        total += counts[k];
        greatest = greater(greatest, counts[k]);
    }
    uint32_t sum = wide_block_exclusive_sum<Threads>(total);
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
        blocked[k] = sum;
        sum += counts[k];
    }
    return greatest;
}

// Every thread of the block must call it. `len` is not 0.
template <unsigned Threads, unsigned Capacity, unsigned BucketBits, class Code>
__device__ void bucket_sort(Candidate<Code>* list, uint32_t len, uint32_t* counters) {
    using Map = BucketMap<Code, BucketBits>;
    constexpr unsigned items = Capacity / Threads;
    constexpr unsigned buckets = 1 << BucketBits;
    __shared__ uint32_t crowded_threads;
    const auto for_each_item = [&](auto function) {
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (k * Threads + threadIdx.x < len) function(k);
    };

    Candidate<Code> nodes[items];
    auto box = Map::Box::of(list[0]);
    for_each_item([&](unsigned k) {
        nodes[k] = list[k * Threads + threadIdx.x];
        box = Map::Box::join(box, Map::Box::of(nodes[k]));
    });
    for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += Threads) counters[bucket] = 0;
    if (threadIdx.x == 0) crowded_threads = 0;
    const Map bucket_of(wide_block_reduce<Threads>(box, [](auto a, auto b) { return Map::Box::join(a, b); }));

    // A node's bucket, and below that its index among the bucket's nodes.
    constexpr unsigned index_bits = 16;
    static_assert(Capacity <= 1 << index_bits && BucketBits <= 32 - index_bits);
    uint32_t slots[items];
    for_each_item([&](unsigned k) {
        const uint32_t bucket = bucket_of(nodes[k]);
        slots[k] = (bucket << index_bits) | atomicAdd(&counters[bucket], 1u);
    });
    __syncthreads();
    const uint32_t fullest = scan_counters<Threads, buckets>(counters);
    if (fullest > tuning::bucket_sort_longest_bucket) atomicAdd(&crowded_threads, 1u);
    __syncthreads();
    if (crowded_threads != 0) return bitonic_sort<Threads>(list, len);

    for_each_item(
        [&](unsigned k) { list[counters[slots[k] >> index_bits] + uint16_t(slots[k])] = nodes[k]; });
    __syncthreads();
    // The threads take the nodes anew, in order, so that a warp's buckets are alike in length.
    for_each_item([&](unsigned k) {
        nodes[k] = list[k * Threads + threadIdx.x];
        const uint32_t bucket = bucket_of(nodes[k]);
        const uint32_t begin = counters[bucket];
        const uint32_t end = bucket + 1 < buckets ? counters[bucket + 1] : len;
        slots[k] = begin;
#pragma unroll 1
        for (uint32_t other = begin; other < end; ++other) slots[k] += list[other] < nodes[k];
    });
    __syncthreads();
    for_each_item([&](unsigned k) { list[slots[k]] = nodes[k]; });
    __syncthreads();
}

}  // namespace rocprim_shim
