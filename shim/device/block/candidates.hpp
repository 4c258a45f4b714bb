// Computes: a sort, by one block of `Threads` threads, of a list of candidates in shared memory. Every thread
//   of the block must make the call, and the list is not empty.
// Method: a rank sort, in which each candidate counts the candidates that come before it. It takes up to 256
//   candidates. bucket_sort.hpp sorts longer lists.
// Shared memory: the caller's list, which must be complete. The caller must have a barrier between writing
//   the list and this call.
// Barriers: one between the reads and the writes, and one after the writes. So the sorted list can be read on
//   return.
#pragma once
#include "device/block/collectives.hpp"

namespace rocprim_shim {

// A key, or a node of one level of top-k's tree of minima. `rank` is the unsigned code from `KeyOrder::rank`,
// and not a sorted position. Candidates are ordered by rank and then by position, so no two are equal.
//
// With the default alignment a candidate is one load. An alignment of 4 leaves out the padding beside a
// 64-bit rank.
#pragma pack(push, 4)
template <class Code, unsigned Alignment = 2 * sizeof(Code)>
struct alignas(Alignment) Candidate {
    uint32_t position;
    Code rank;

    // A sentinel, which no candidate comes after.
    __device__ static Candidate last() { return {all_ones<uint32_t>, all_ones<Code>}; }

    // Selects field by field, which keeps both candidates in registers.
    __device__ static Candidate choose(bool takes_first, Candidate first, Candidate second) {
        return {takes_first ? first.position : second.position, takes_first ? first.rank : second.rank};
    }

    // With `bit_cast` here, nvcc may read shared memory a byte at a time.
    __device__ friend bool operator<(Candidate a, Candidate b) {
        if constexpr (sizeof(Code) == 4)
            return (uint64_t(a.rank) << 32 | a.position) < (uint64_t(b.rank) << 32 | b.position);
        else
            return a.rank == b.rank ? a.position < b.position : a.rank < b.rank;
    }
};
#pragma pack(pop)

// Up to this many candidates are sorted by a rank sort, which has only two barriers.
constexpr unsigned candidates_for_rank_sort = 256;

// A few lanes work on each node, and together count the nodes that come before it.
template <unsigned Threads, class Node>
__device__ void rank_sort(Node* list, uint32_t len) {
    constexpr unsigned lanes_per_node = Threads / candidates_for_rank_sort;
    static_assert(lanes_per_node >= 1 && warp_lanes % lanes_per_node == 0);
    const uint32_t i = threadIdx.x / lanes_per_node;
    const uint32_t lane_in_node = threadIdx.x % lanes_per_node;
    const Node node = list[lesser(i, len - 1)];
    uint32_t nodes_before = 0;
    if (i < len) {
#pragma unroll 4
        for (uint32_t other = lane_in_node; other < len; other += lanes_per_node)
            nodes_before += list[other] < node;
    }
    nodes_before = warp_reduce(nodes_before, lanes_per_node, Add{});
    __syncthreads();
    if (i < len && lane_in_node == 0) list[nodes_before] = node;
    __syncthreads();
}

}  // namespace rocprim_shim
