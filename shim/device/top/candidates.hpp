// Computes: a sort, by one block of `Threads` threads, of a list of candidates in shared memory. Every thread
//   of the block must make the call, and the list is not empty.
// Method: a rank sort for up to 256 candidates, or a bitonic sort for any number.
// Shared memory: the caller's list, which must be complete, with a barrier since it was written.
// Barriers: the rank sort has one between its reads and its writes, and one after those. The bitonic sort has
//   one after each step. So the sorted list can be read on return.
#pragma once
#include "device/core/block.hpp"

namespace rocprim_shim {

// A key, or a node of one level of a tree of minima. They are ordered by rank and then by position, so no two
// are equal.
template <class Code>
struct alignas(2 * sizeof(Code)) Candidate {
    uint32_t position;
    Code rank;

    // No node comes after this.
    __device__ static Candidate last() { return {all_ones<uint32_t>, all_ones<Code>}; }

    // Field by field, which keeps both in registers.
    __device__ static Candidate choose(bool takes_first, Candidate first, Candidate second) {
        return {takes_first ? first.position : second.position, takes_first ? first.rank : second.rank};
    }

    __device__ bool operator<(const Candidate& other) const {
        // The GPUs are little-endian, so in one 64-bit word the second field is the high half.
        if constexpr (sizeof(Code) == 4)
            return bit_cast<uint64_t>(*this) < bit_cast<uint64_t>(other);
        else
            return rank < other.rank || (rank == other.rank && position < other.position);
    }
};

// For each node, a few lanes share the count of the nodes that come before it.
template <unsigned Threads, class Code>
__device__ void rank_sort(Candidate<Code>* list, uint32_t len) {
    constexpr unsigned lanes_per_node = Threads / tuning::candidates_for_rank_sort;
    static_assert(lanes_per_node >= 1 && warp_lanes % lanes_per_node == 0);
    const uint32_t i = threadIdx.x / lanes_per_node;
    const uint32_t lane_in_node = threadIdx.x % lanes_per_node;
    const Candidate<Code> node = list[lesser(i, len - 1)];
    uint32_t nodes_before = 0;
    if (i < len) {
#pragma unroll tuning::candidate_loads
        for (uint32_t other = lane_in_node; other < len; other += lanes_per_node)
            nodes_before += list[other] < node;
    }
    nodes_before = warp_reduce(nodes_before, lanes_per_node, Add{});
    __syncthreads();
    if (i < len && lane_in_node == 0) list[nodes_before] = node;
    __syncthreads();
}

// The first step of each merge compares a node with its mirror image, so every exchange moves the lesser node
// down. A pair that reaches past the end can therefore be skipped, and the list needs no padding.
template <unsigned Threads, class Code>
__device__ void bitonic_sort(Candidate<Code>* list, uint32_t len) {
    for (uint32_t run_len = 1; run_len < len; run_len *= 2) {
        for (uint32_t distance = run_len; distance > 0; distance /= 2) {
            const uint32_t partner_mask = distance == run_len ? 2 * run_len - 1 : distance;
#pragma unroll 1
            for (uint32_t pair = threadIdx.x;; pair += Threads) {
                // `pair`, with a 0 bit inserted at the place of `distance`.
                const uint32_t low = pair + (pair & ~(distance - 1));
                const uint32_t high = low ^ partner_mask;
                if (low >= len) break;
                if (high >= len) continue;
                const Candidate<Code> a = list[low];
                const Candidate<Code> b = list[high];
                if (b < a) {
                    list[low] = b;
                    list[high] = a;
                }
            }
            __syncthreads();
        }
    }
}

}  // namespace rocprim_shim
