// Buckets of equal width for some candidates. A later candidate never gets an earlier bucket.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// The bounding box of some candidates: their least and greatest rank, and their least and greatest position.
template <class Code>
struct CandidateBox {
    Code low_rank;
    Code high_rank;
    uint32_t low_position;
    uint32_t high_position;

    template <class Node>
    __device__ static CandidateBox of(Node node) {
        return {node.rank, node.rank, node.position, node.position};
    }

    __device__ static CandidateBox join(CandidateBox a, CandidateBox b) {
        return {lesser(a.low_rank, b.low_rank), greater(a.high_rank, b.high_rank),
                lesser(a.low_position, b.low_position), greater(a.high_position, b.high_position)};
    }
};

// Which candidates are expected to have equal ranks.
enum class Ties {
    Anywhere,
    // Many may tie for the greatest rank, as masked logits do. That rank gets half of the buckets to itself.
    AtGreatestRank
};

// The buckets divide the range of the ranks. If a rank gets several buckets, those divide the range of the
// positions.
template <class Code, Ties Expected>
struct EvenBuckets {
    // Only this many of the top bits of the range count, so that `per_rank` keeps 8 significant bits.
    static constexpr unsigned rank_bits = 24;
    CandidateBox<Code> box;
    // The buckets that the range of the ranks is divided into.
    uint32_t count;
    unsigned dropped_bits;
    // The share of a word's range that one rank gets, and the share that one position gets.
    uint32_t per_rank;
    uint32_t per_position;

    __device__ static EvenBuckets of(CandidateBox<Code> box, uint32_t bucket_count) {
        const Code rank_range = box.high_rank - box.low_rank;
        const unsigned dropped_bits = greater(bit_length(rank_range), unsigned(rank_bits)) - rank_bits;
        const uint32_t per_rank = all_ones<uint32_t> / (uint32_t(rank_range >> dropped_bits) + 1);
        const uint32_t per_position = all_ones<uint32_t> / greater(box.high_position - box.low_position, 1u);
        return {box, Expected == Ties::Anywhere ? bucket_count : bucket_count / 2, dropped_bits, per_rank,
                per_position};
    }

    template <class Node>
    __device__ uint32_t operator()(Node node) const {
        const uint32_t position_fraction = (node.position - box.low_position) * per_position;
        if (Expected == Ties::AtGreatestRank && node.rank == box.high_rank)
            return count + fraction_of(count, position_fraction);
        // Once bits are dropped, different ranks look alike, and their positions do not give their order.
        const uint32_t by_position = fraction_of(dropped_bits == 0 ? per_rank : 0, position_fraction);
        return fraction_of(count,
                           uint32_t((node.rank - box.low_rank) >> dropped_bits) * per_rank + by_position);
    }

private:
    // `fraction` is in units of 2^-32, so the result is below `whole`, unless that is 0.
    __device__ static uint32_t fraction_of(uint32_t whole, uint32_t fraction) {
        return uint32_t(uint64_t(whole) * fraction >> 32);
    }
};

}  // namespace rocprim_shim
