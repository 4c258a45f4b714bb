// Computes: a sort, by one block of `Threads` threads, of up to `Capacity` candidates.
// Method: a bucket sort. A counting sort groups the candidates by buckets of equal width. Each candidate then
//   counts the candidates of its bucket that come before it. If a bucket is too full for that quadratic step,
//   the sort starts again with buckets that follow a sample of the candidates.
// Shared memory: the caller's list and counters, which the sort overwrites, and a `SampledBuckets`.
// Barriers: one between consecutive steps above, and one at the end of a sort in place.
#pragma once
#include "device/block/bin_layout.hpp"
#include "device/block/candidates.hpp"
#include "device/block/even_buckets.hpp"
#include "device/block/sampled_buckets.hpp"
#include "device/block/striped_items.hpp"

namespace rocprim_shim {

// A bucket with more candidates than this is too full.
constexpr unsigned bucket_sort_longest_bucket = 64;

// `Node` is a `Candidate`. Every thread of the block must make each call.
template <unsigned Threads, unsigned Capacity, unsigned MostBuckets, class Node, Ties Expected>
struct BucketSort {
    static constexpr unsigned rounds = Capacity / Threads;
    using Layout = BinLayout<Threads, MostBuckets / Threads>;
    using Nodes = Node[rounds];
    using Indices = uint32_t[rounds];
    static_assert(Capacity % Threads == 0 && MostBuckets % Threads == 0 &&
                  Capacity <= 1 << Layout::number_bits);
    Node* list;
    // The number of candidates, which is not 0.
    uint32_t len;
    uint32_t* counters;
    unsigned buckets_per_thread = MostBuckets / Threads;

    // Sorts the list in place. The list must be complete, with a barrier since it was written.
    __device__ void sort() const {
        Nodes nodes;
        Indices slots;
        load(nodes);
        find_slots(nodes, slots);
        __syncthreads();
        items().for_each([&](unsigned k) { list[slots[k]] = nodes[k]; });
        __syncthreads();
    }

    // Takes this thread's striped candidates, and leaves them all in the list, in some order. `nodes` is then
    // this thread's striped candidates of the list, and `slots` has their sorted positions.
    __device__ void find_slots(Nodes& nodes, Indices& slots) const {
        const Layout layout = group(nodes, slots);
        items().for_each([&](unsigned k) { slots[k] = slot_of(layout, nodes[k], slots[k]); });
    }

    // Calls `visit(slot, node)` for each node of the complete list whose bucket begins at a sorted position
    // in `first..end`. `slot` is the node's sorted position. Blocks that have the same list in the same order
    // get the same buckets, so they can divide one sort among them by passing adjacent ranges.
    template <class Visit>
    __device__ void visit_sorted(uint32_t first, uint32_t end, Visit visit) const {
        Nodes nodes;
        Indices buckets;
        load(nodes);
        const Layout layout = group(nodes, buckets);
        items().for_each([&](unsigned k) {
            const uint32_t begin = counters[buckets[k]];
            if (first <= begin && begin < end) visit(slot_of(layout, nodes[k], buckets[k]), nodes[k]);
        });
    }

private:
    using Code = decltype(Node::rank);

    __device__ StripedItems<Threads, rounds> items() const { return {len}; }

    __device__ void load(Nodes& nodes) const {
        items().for_each_in_batches([&](unsigned k) { nodes[k] = list[items().clamped(k)]; });
    }

    // Writes the nodes to the list by bucket, and sets each bucket's counter to the index at which the bucket
    // starts. Then reloads the nodes from the list, and finds their buckets. The lanes of a warp then share
    // their buckets, and diverge less.
    __device__ Layout group(Nodes& nodes, Indices& buckets) const {
        __shared__ uint32_t is_crowded;
        if (threadIdx.x == 0) is_crowded = false;
        const Layout even_layout = {counters, buckets_per_thread};
        even_layout.clear();
        auto box = CandidateBox<Code>::empty();
        items().for_each_in_batches([&](unsigned k) { box.add(nodes[k]); });
        // The barrier here also separates the clearing of the counters from the counting.
        box = joined_across_block<Threads>(box);
        auto bucket_of = EvenBuckets<Code, Expected>::of(box, even_layout.bin_count());
        if (bucket_of.has_few_ranks()) {
            auto places = Extent<uint32_t>::empty();
            items().for_each_in_batches([&](unsigned k) { places.add(bucket_of.place_of(nodes[k])); });
            bucket_of.narrow_to(joined_across_block<Threads>(places));
        }

        Indices& tickets = buckets;
        uint32_t fullest = 0;
        items().for_each([&](unsigned k) {
            tickets[k] = even_layout.count(bucket_of(nodes[k]));
            fullest = greater(fullest, Layout::number_in_bin(tickets[k]) + 1);
        });
        if (fullest > bucket_sort_longest_bucket) atomicOr(&is_crowded, 1u);
        __syncthreads();
        if (is_crowded) return group_by_sample(even_layout, box, nodes, buckets);

        write_by_bucket(even_layout, nodes, tickets);
        items().for_each_in_batches([&](unsigned k) { buckets[k] = bucket_of(nodes[k]); });
        return even_layout;
    }

    __device__ Layout group_by_sample(const Layout& layout, CandidateBox<Code> box, Nodes& nodes,
                                      Indices& buckets) const {
        static_assert(bucket_sort_longest_bucket >= SampledBuckets<Node>::least_interval_len);
        __shared__ SampledBuckets<Node> sampled;
        layout.clear();
        items().for_each([&](unsigned k) { list[striped<Threads>(k)] = nodes[k]; });
        __syncthreads();
        const auto shape = sampled.template make<Threads>(list, len, box, layout.bin_count());

        sampled.find(shape, items(), nodes, buckets);
        Indices& tickets = buckets;
        items().for_each([&](unsigned k) { tickets[k] = layout.count(buckets[k]); });
        __syncthreads();
        write_by_bucket(layout, nodes, tickets);
        sampled.find(shape, items(), nodes, buckets);
        return layout;
    }

    __device__ void write_by_bucket(const Layout& layout, Nodes& nodes, const Indices& tickets) const {
        layout.scan();
        __syncthreads();
        items().for_each([&](unsigned k) { list[layout.place(tickets[k])] = nodes[k]; });
        __syncthreads();
        load(nodes);
    }

    // It takes the bucket's nodes in pairs.
    __device__ uint32_t slot_of(const Layout& layout, Node node, uint32_t bucket) const {
        const uint32_t end = bucket + 1 < layout.bin_count() ? counters[bucket + 1] : len;
        uint32_t other = counters[bucket];
        uint32_t slot = other;
#pragma unroll 1
        do {
            slot += list[other] < node;
            if (other + 1 < end) slot += list[other + 1] < node;
            other += 2;
        } while (other < end);
        return slot;
    }
};

}  // namespace rocprim_shim
