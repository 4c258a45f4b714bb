// Computes: a sort, by one block of `Threads` threads, of a list of candidates in shared memory. Every thread
//   of the block must make the call, and the list is not empty.
// Method: a rank sort, in which each candidate counts the candidates that come before it. It takes up to 256
//   candidates. bucket_sort.hpp sorts longer lists.
// Shared memory: the caller's list, which must be complete. The caller must have a barrier between writing
//   the list and this call.
// Barriers: one between the reads and the writes, and one after the writes. So the sorted list can be read
//   on return.
#pragma once
#include "device/block/collectives.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

// A key, or a node of one level of a tree of minima (min_tree.hpp). `rank` is the unsigned code from
// `KeyOrder::rank`, and not a sorted position. Candidates are ordered by rank and then by position, so no two
// are equal.
template <class Code>
struct alignas(2 * sizeof(Code)) Candidate {
    uint32_t position;
    Code rank;

    // A sentinel, which no candidate comes after.
    __device__ static Candidate last() { return {all_ones<uint32_t>, all_ones<Code>}; }

    // Selects field by field, which keeps both candidates in registers.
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

// A few lanes work on each node, and together count the nodes that come before it.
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

}  // namespace rocprim_shim
