// Computes: a sort, by one block of `Threads` threads, of up to `Capacity` candidates in shared memory.
// Method: a bucket sort. The range of the ranks is cut into buckets of equal width. If there are buckets to
//   spare, the range of the positions is cut too, which separates equal ranks. Often many candidates tie for
//   the greatest rank, as masked logits do, so that rank has half of the buckets to itself.
//
//   A counting sort groups the candidates by bucket. Each candidate then counts the candidates of its bucket
//   that come before it. If a bucket is too full for that quadratic step, the sort starts again as a sample
//   sort, whose buckets lie between splitters taken from the list.
// Shared memory: the caller's list, complete and with a barrier since it was written; the caller's counter
//   for each bucket, which the sort overwrites; and the splitters.
// Barriers: one between consecutive steps above, and one at the end of a sort in place.
#pragma once
#include "device/block/histogram_search.hpp"
#include "device/top/candidates.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

// Maps candidates to 2^BucketBits buckets. The map is monotone: a later candidate never gets an
// earlier bucket.
template <class Code, unsigned BucketBits>
struct BucketMap {
    // The bounding box of some candidates: their least and greatest rank, and their least and
    // greatest position.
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
    // How many low bits of a bucket's number come from the position.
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

// Maps candidates to the buckets between splitters, which are a sorted sample of the candidates.
template <class Code>
struct SplitterMap {
    static constexpr unsigned splitter_count = tuning::bucket_sort_splitters;
    static_assert(splitter_count <= tuning::candidates_for_rank_sort);
    const Candidate<Code>* splitters;

    __device__ uint32_t operator()(Candidate<Code> node) const {
        uint32_t bucket = 0;
#pragma unroll
        for (unsigned step = splitter_count / 2; step != 0; step /= 2)
            if (!(node < splitters[bucket + step])) bucket += step;
        return bucket;
    }
};

template <unsigned Threads, unsigned Capacity, unsigned BucketBits, class Code>
struct BucketSort {
    using Node = Candidate<Code>;
    static constexpr unsigned items = Capacity / Threads;
    static constexpr unsigned buckets = 1 << BucketBits;
    static constexpr unsigned splitter_count = SplitterMap<Code>::splitter_count;
    // A node's ticket is a word with the node's bucket in the high bits, and its index within that bucket in
    // this many low bits.
    static constexpr unsigned index_bits = 16;
    static_assert(Capacity <= 1 << index_bits && BucketBits <= 32 - index_bits);
    static_assert(Capacity % Threads == 0);
    static_assert(splitter_count <= lesser(buckets, Threads));
    Node* list;
    // The length of the list, which is not 0.
    uint32_t len;
    uint32_t* counters;

    // Sorts the list in place. Every thread of the block must call it.
    __device__ void sort() const {
        with_buckets([&](const auto& bucket_of) {
            // The threads reload the nodes from the grouped list. The lanes of a warp then have buckets of
            // similar length, and diverge less.
            Node nodes[items];
            uint32_t slots[items];
            for_each_item([&](unsigned k) {
                nodes[k] = list[k * Threads + threadIdx.x];
                slots[k] = slot_of(nodes[k], bucket_of(nodes[k]));
            });
            __syncthreads();
            for_each_item([&](unsigned k) { list[slots[k]] = nodes[k]; });
            __syncthreads();
        });
    }

    // Calls `visit(slot, node)` for each node whose bucket begins at a sorted position in `first..end`.
    // `slot` is the node's sorted position. Blocks that have the same list in the same order get the same
    // buckets, so they can divide one sort among them by passing adjacent ranges. Every thread of the block
    // must call it.
    template <class Visit>
    __device__ void visit_sorted(uint32_t first, uint32_t end, Visit visit) const {
        with_buckets([&](const auto& bucket_of) {
#pragma unroll 1
            for (uint32_t i = first + threadIdx.x; i < len; i += Threads) {
                const Node node = list[i];
                const uint32_t bucket = bucket_of(node);
                if (counters[bucket] >= end) break;
                if (counters[bucket] >= first) visit(slot_of(node, bucket), node);
            }
        });
    }

private:
    // Groups the list by bucket, and sets each bucket's counter to the index at which the bucket starts. Then
    // calls `finish` with the map from nodes to buckets.
    template <class Finish>
    __device__ void with_buckets(Finish finish) const {
        using Map = BucketMap<Code, BucketBits>;
        Node nodes[items];
        auto box = Map::Box::of(list[0]);
        for_each_item([&](unsigned k) {
            nodes[k] = list[k * Threads + threadIdx.x];
            box = Map::Box::join(box, Map::Box::of(nodes[k]));
        });
        clear_counters();
        __shared__ uint32_t is_crowded;
        if (threadIdx.x == 0) is_crowded = false;
        const Map even_map(block_reduce<Threads>(box, [](auto a, auto b) { return Map::Box::join(a, b); }));
        uint32_t tickets[items];
        const uint32_t fullest = count(even_map, nodes, tickets);
        // A list of no more than `splitter_count` nodes keeps its buckets. Splitters from a shorter list
        // would repeat.
        if (fullest > tuning::bucket_sort_longest_bucket && len > splitter_count) atomicOr(&is_crowded, 1u);
        __syncthreads();
        if (!is_crowded) {
            group(nodes, tickets);
            return finish(even_map);
        }

        __shared__ Node splitters[splitter_count];
        if (threadIdx.x < splitter_count) splitters[threadIdx.x] = list[threadIdx.x * len / splitter_count];
        clear_counters();
        __syncthreads();
        rank_sort<Threads>(splitters, splitter_count);
        const SplitterMap<Code> splitter_map = {splitters};
        count(splitter_map, nodes, tickets);
        __syncthreads();
        group(nodes, tickets);
        finish(splitter_map);
    }

    template <class Function>
    __device__ void for_each_item(Function function) const {
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (k * Threads + threadIdx.x < len) function(k);
    }

    __device__ void clear_counters() const {
        for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += Threads) counters[bucket] = 0;
    }

    // Counts this thread's nodes into their buckets, and sets their tickets. Returns the largest count that
    // this thread's increments produced.
    template <class Map>
    __device__ uint32_t count(const Map& bucket_of, const Node (&nodes)[items],
                              uint32_t (&tickets)[items]) const {
        uint32_t fullest = 0;
        for_each_item([&](unsigned k) {
            const uint32_t bucket = bucket_of(nodes[k]);
            const uint32_t index = atomicAdd(&counters[bucket], 1u);
            tickets[k] = (bucket << index_bits) | index;
            fullest = greater(fullest, index + 1);
        });
        return fullest;
    }

    __device__ void group(const Node (&nodes)[items], const uint32_t (&tickets)[items]) const {
        const auto scanned = ScannedHistogram<Threads, buckets, uint32_t>::of(
            [&](unsigned bucket) { return counters[bucket]; }, 0);
        scanned.for_each_own_bin(
            [&](const FoundBin<uint32_t>& bucket) { counters[bucket.index] = bucket.before; });
        __syncthreads();
        for_each_item(
            [&](unsigned k) { list[counters[tickets[k] >> index_bits] + uint16_t(tickets[k])] = nodes[k]; });
        __syncthreads();
    }

    __device__ uint32_t slot_of(Node node, uint32_t bucket) const {
        const uint32_t begin = counters[bucket];
        const uint32_t end = bucket + 1 < buckets ? counters[bucket + 1] : len;
        uint32_t slot = begin;
#pragma unroll 1
        for (uint32_t other = begin; other < end; ++other) slot += list[other] < node;
        return slot;
    }
};

}  // namespace rocprim_shim
