// Computes: the top k of many short segments, for a k of at most `Kept`.
// Method: a group of up to 32 lanes takes a segment. Each lane keeps its `Kept` least keys in a sorted list
//   in registers, by insertion. The group then merges the lanes' lists: k times, it takes the least of their
//   heads.
//
//   The size of the groups suits the mean length of the segments. A much longer segment is deferred, and gets
//   a whole warp once the other segments are done. A segment that is longer than a tile of the segment plan
//   is left to block_select.hpp.
// Shared memory: the indices of the block's results, staged so that its stores coalesce; and the list of
//   deferred segments.
// Barriers: one after the count of deferred segments is cleared, and one after each round of segments.
#pragma once
#include "device/block/candidates.hpp"
#include "device/block/segment_plan.hpp"
#include "device/core/kernel.hpp"
#include "device/top/results.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

constexpr size_t insertion_longest_segment = sort_tile;

template <class Code, unsigned Kept>
struct InsertionTop {
    static constexpr LaunchShape shape = {};
    TopInput<Code> input;
    TopOutput output;
    // The number of lanes that take one segment, which is a power of two.
    unsigned group_lanes;

    using Node = Candidate<Code>;
    // Marks a result that a short segment lacks, and is the position of `Node::last()` cut to 16 bits. As a
    // segment's first winner, it also marks a segment that is too long for this kernel.
    static constexpr uint16_t no_winner = all_ones<uint16_t>;
    static_assert(insertion_longest_segment < no_winner);

    SHIM_FN unsigned segments_per_block() const { return block_threads / group_lanes; }

    __device__ void operator()() const {
        __shared__ uint16_t winners[block_threads * Kept];
        __shared__ uint16_t deferred[block_threads];
        __shared__ uint32_t deferred_count;
        const size_t first_segment = size_t(blockIdx.x) * segments_per_block();
        const auto segment_count =
            unsigned(lesser<size_t>(input.segments.count - first_segment, segments_per_block()));
        const auto k = unsigned(output.k);
        if (threadIdx.x == 0) deferred_count = 0;
        __syncthreads();

        // The first round takes all the block's segments. Each later round takes one deferred segment for
        // each warp.
        unsigned lanes = group_lanes;
        unsigned segment = threadIdx.x / lanes;
        bool has_segment = segment < segment_count;
#pragma unroll 1
        for (unsigned next_deferred = 0;; next_deferred += block_warps) {
            const size_t len = has_segment ? input.segments.length(first_segment + segment) : 0;
            const bool is_leader = has_segment && threadIdx.x % lanes == 0;
            const bool is_too_long = len > insertion_longest_segment;
            const bool is_deferred =
                !is_too_long && lanes < warp_lanes && len > lanes * tuning::insertion_max_keys_per_lane;
            if (is_leader && is_too_long) winners[segment * k] = no_winner;
            if (is_leader && is_deferred) {
                const uint32_t slot = atomicAdd(&deferred_count, 1u);
                deferred[slot] = uint16_t(segment);
            }
            // A group with nothing to do takes no keys, since every lane must join the shuffles.
            const bool selects = has_segment && !is_too_long && !is_deferred;
            Node list[Kept];
            keep_first(selects ? input.segments.begin(first_segment + segment) : 0,
                       selects ? uint32_t(len) : 0, lanes, list);
            merge_lists(list, lanes, is_leader && selects, winners + segment * k);
            __syncthreads();

            if (next_deferred >= deferred_count) break;
            lanes = warp_lanes;
            has_segment = next_deferred + warp() < deferred_count;
            segment = has_segment ? deferred[next_deferred + warp()] : 0;
        }
        write_results(first_segment, segment_count, winners);
    }

    // Fills this lane's list from its share of the keys `begin..begin + len`.
    __device__ void keep_first(size_t begin, uint32_t len, unsigned lanes, Node (&list)[Kept]) const {
        constexpr unsigned loads = tuning::insertion_loads;
#pragma unroll
        for (Node& node : list) node = Node::last();
#pragma unroll 1
        for (uint32_t first = threadIdx.x % lanes; first < len; first += loads * lanes) {
            Code keys[loads];
            with_key_word<Code>(input.keys.size, [&](auto word) {
                const auto* words = static_cast<const decltype(word)*>(input.keys.data) + begin;
#pragma unroll
                for (unsigned j = 0; j < loads; ++j) keys[j] = words[lesser(first + j * lanes, len - 1)];
            });
#pragma unroll
            for (unsigned j = 0; j < loads; ++j) {
                const Node node = {first + j * lanes, input.order.rank(keys[j])};
                if (node.position < len && node < list[Kept - 1]) insert(node, list);
            }
        }
    }

    // Inserts the node into the sorted list. The node must come before the list's last entry, which
    // drops out.
    __device__ static void insert(Node node, Node (&list)[Kept]) {
        bool is_before_here = true;
#pragma unroll
        for (unsigned j = Kept - 1; j > 0; --j) {
            const bool is_before_previous = node < list[j - 1];
            list[j] =
                Node::choose(is_before_previous, list[j - 1], Node::choose(is_before_here, node, list[j]));
            is_before_here = is_before_previous;
        }
        list[0] = Node::choose(is_before_here, node, list[0]);
    }

    __device__ void merge_lists(Node (&list)[Kept], unsigned lanes, bool writes,
                                uint16_t* segment_winners) const {
        const auto least = [](Node a, Node b) { return Node::choose(b < a, b, a); };
#pragma unroll 1
        for (unsigned result = 0; result < output.k; ++result) {
            const Node winner = warp_reduce(list[0], lanes, least);
            if (writes) segment_winners[result] = uint16_t(winner.position);
            const bool has_won = winner.position == list[0].position;
#pragma unroll
            for (unsigned j = 0; j + 1 < Kept; ++j) list[j] = Node::choose(has_won, list[j + 1], list[j]);
            list[Kept - 1] = Node::choose(has_won, Node::last(), list[Kept - 1]);
        }
    }

    __device__ void write_results(size_t first_segment, unsigned segment_count,
                                  const uint16_t* winners) const {
        const auto per_segment = unsigned(output.per_segment());
        for (unsigned i = threadIdx.x; i < segment_count * per_segment; i += block_threads) {
            const unsigned segment = i / per_segment;
            const uint16_t* segment_winners = winners + segment * unsigned(output.k);
            if (segment_winners[0] == no_winner) continue;
            const uint16_t index = segment_winners[unsigned(output.first) + i % per_segment];
            if (index == no_winner) continue;
            output.write(first_segment * per_segment + i, input, first_segment + segment, index);
        }
    }
};

}  // namespace rocprim_shim
