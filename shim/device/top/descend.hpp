// Computes: the first k keys of each segment, in sorted order, with their indices. A block takes one segment.
// Method: a descent of the segment's tree of minima, from min_tree.hpp. Nodes are ordered by rank and then by
//   position. The block keeps an upper bound on the k-th node of the level. At each level, from the highest
//   down, the block 1. lists the nodes that are within the bound. It reads the whole of the highest level. In
//   a lower level it reads only the chunks under the nodes that it kept from the level above; 2. sorts the
//   list, keeps the first k nodes, and makes the k-th node the new bound. If the list of a middle level has
//   only a few more than k nodes, the block keeps them all and skips the sort. At level 0 the nodes are keys,
//   and the sorted list is the result.
//
//   One level down, the bound keeps its rank and takes the last position of its chunk. Each of k chunks has a
//   node within that bound, so at least k nodes pass. Until a level has k nodes, there is no bound.
//
//   A block runs most of this code only a few times, so instruction fetches take much of the time. To keep
//   the code short, only the batches of loads are unrolled, and a node's size is run-time data.
//
//   On gfx950 the sort needs nearly every vector register. So the state that outlives a sort is `uniform`,
//   and the loops start from an `opaque` thread number.
// Shared memory: the list; the count of the nodes that passed; the positions of the kept nodes; and the
//   sort's own memory.
// Barriers: in each attempt at a level, one after the count is cleared, one after the list is filled, those
//   of the sort, and one after the count and the bound are read. The first of these barriers also publishes
//   the kept positions, and the highest level if this block built it.
#pragma once
#include "device/block/bucket_sort.hpp"
#include "device/core/access.hpp"
#include "device/top/min_tree.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

template <class Code, unsigned Threads>
struct Descend {
    static constexpr LaunchShape shape = {
        Threads, Threads == block_threads ? tuning::descend_small_resident_blocks : 1};
    MinTree<Code> tree;
    // The results are the sorted positions `first..k`. The C ABI's caller promises that each segment has at
    // least k keys.
    uint32_t first;
    uint32_t k;
    StoreWord store_key;
    StoreWord store_index;

    using Node = Candidate<Code>;
    // The list must fit shared memory, and also the registers in which the bucket sort holds it.
    static constexpr unsigned capacity = lesser<unsigned>(tuning::candidate_bytes / sizeof(Node),
                                                          tuning::descend_candidates_per_thread* Threads);
    // The largest k.
    static constexpr unsigned max_kept = capacity / 2;

    // Earlier launches build the levels below the highest. If building the highest level takes at most one
    // span for each warp, this block builds that level itself, which saves a launch.
    SHIM_FN bool builds_highest_level() const {
        return tree.highest_level > 1 && tree.spans_in(tree.highest_level - 1) <= Threads / warp_lanes;
    }

    __device__ void operator()() const {
        __shared__ Node list[capacity];
        __shared__ uint32_t passed_count;
        __shared__ uint32_t kept_positions[max_kept];
        const size_t segment = blockIdx.x;
        if (builds_highest_level())
            tree.template reduce_span<Code>(segment, tree.highest_level - 1, warp(), false);

        const SegmentExtent extent = uniform(tree.extent_of(segment));
        Node bound = Node::last();
        uint32_t kept = 0;
#pragma unroll 1
        for (int level = int(tree.highest_level); level >= 0; --level) {
            const TreeLevel<Code> nodes = tree.level_of(segment, level, extent);
            const bool is_highest = level == int(tree.highest_level);
            const unsigned chunk_bits = is_highest ? 0 : tree.chunk_bits_in(level);
            const uint32_t last_in_chunk = (1u << chunk_bits) - 1;
            bound.position = (bound.position << chunk_bits) | last_in_chunk;

            // The nodes to look at. A kept node's position is the number of its chunk in this level.
            const uint32_t count = is_highest ? nodes.end : kept << chunk_bits;
            const auto position_of = [&](uint32_t i) {
                return is_highest ? i : (kept_positions[i >> chunk_bits] << chunk_bits) | (i & last_in_chunk);
            };

            // If the list overflows, the k-th of the nodes that did fit is a tighter bound for another
            // attempt. Each attempt rules out the other `capacity - k` listed nodes, so the loop ends.
            uint32_t passed;
            bool must_sort;
            do {
                if (threadIdx.x == 0) passed_count = 0;
                __syncthreads();
                list_nodes_within(bound, nodes, count, position_of, list, passed_count);
                __syncthreads();
                passed = uniform(passed_count);
                must_sort = is_highest || level == 0 || passed > most_kept_unsorted();
                if (must_sort) sort_list(list, lesser(passed, uint32_t(capacity)));
                if (must_sort && passed >= k) bound = uniform(list[k - 1]);
                __syncthreads();
            } while (passed > capacity);

            kept = must_sort ? lesser(passed, k) : passed;
#pragma unroll 1
            for (uint32_t i = vendor::opaque(threadIdx.x); i < kept; i += Threads)
                kept_positions[i] = list[i].position;
        }
        write_results(segment, tree.level_of(segment, 0, extent), list);
    }

    // Every thread of the block must call it. `len` is not 0.
    __device__ static void sort_list(Node* list, uint32_t len) {
        if (len <= candidates_for_rank_sort) return rank_sort<Threads>(list, len);
        __shared__ uint32_t counters[1 << tuning::descend_bucket_bits];
        using Sort =
            BucketSort<Threads, capacity, 1 << tuning::descend_bucket_bits, Node, Ties::AtGreatestRank>;
        Sort{list, len, counters}.sort();
    }

    // In a middle level, reading a few extra chunks costs less than a sort. So a list of up to this many
    // nodes is kept whole, and the bound stays as it is.
    __device__ uint32_t most_kept_unsorted() const {
        return lesser(k + k / tuning::descend_results_per_spare_chunk, uint32_t(max_kept));
    }

    // Reads the nodes at `position_of(0..count)`, and lists the nodes that are not after `bound`, in any
    // order. If they do not fit, `passed_count` ends above `capacity`, and the list has some of them.
    template <class PositionOf>
    __device__ static void list_nodes_within(Node bound, const TreeLevel<Code>& nodes, uint32_t count,
                                             PositionOf position_of, Node* list, uint32_t& passed_count) {
        constexpr unsigned loads = tuning::descend_loads;
        constexpr uint32_t nowhere = all_ones<uint32_t>;
        bool is_full = false;
#pragma unroll 1
        for (uint32_t start = vendor::opaque(threadIdx.x); start < count && !is_full;
             start += loads * Threads) {
            uint32_t positions[loads];
#pragma unroll
            for (unsigned j = 0; j < loads; ++j) {
                const uint32_t i = start + j * Threads;
                positions[j] = i < count ? position_of(i) : nowhere;
            }
            // A position outside the level reads the level's first node instead, so that the loads need
            // no branch.
            Code loaded[loads];
            with_key_word<Code>(nodes.node_size, [&](auto word) {
                const auto* words = static_cast<const decltype(word)*>(nodes.aligned);
#pragma unroll
                for (unsigned j = 0; j < loads; ++j)
                    loaded[j] = words[nodes.holds(positions[j]) ? positions[j] : nodes.begin];
            });
#pragma unroll
            for (unsigned j = 0; j < loads; ++j) {
                const Node node = {positions[j], nodes.order.rank(loaded[j])};
                if (!nodes.holds(positions[j]) || bound < node) continue;
                const uint32_t slot = atomicAdd(&passed_count, 1u);
                is_full = slot >= capacity;
                if (!is_full) list[slot] = node;
            }
        }
    }

    // Each key is read again from the input, since a rank has lost the sign of a zero and any bits outside
    // the bit range.
    __device__ void write_results(size_t segment, const TreeLevel<Code>& keys, const Node* sorted) const {
        const LoadWord load_key = {keys.aligned, keys.node_size};
#pragma unroll 1
        for (uint32_t i = first + threadIdx.x; i < k; i += Threads) {
            const size_t to = segment * (k - first) + i - first;
            store_key(to, load_key(sorted[i].position));
            store_index(to, sorted[i].position - keys.begin);
        }
    }
};

}  // namespace rocprim_shim
