// Buckets of equal width for some candidates. A later candidate never gets an earlier bucket.
#pragma once
#include "device/block/extent.hpp"

namespace rocprim_shim {

// The bounding box of some candidates: their least and greatest rank, and their least and greatest position.
template <class Code>
struct CandidateBox {
    Extent<Code> ranks;
    Extent<uint32_t> positions;

    __device__ static CandidateBox empty() { return {Extent<Code>::empty(), Extent<uint32_t>::empty()}; }
    __device__ CandidateBox of_wave() const { return {ranks.of_wave(), positions.of_wave()}; }

    template <class Node>
    __device__ void add(Node node) {
        ranks.add(node.rank);
        positions.add(node.position);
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
    // See `narrow_to`.
    uint32_t least_place = 0;
    uint32_t magnification = 1;

    __device__ static EvenBuckets of(CandidateBox<Code> box, uint32_t bucket_count) {
        const Code rank_range = box.ranks.greatest - box.ranks.least;
        const unsigned dropped_bits = greater(bit_length(rank_range), unsigned(rank_bits)) - rank_bits;
        const uint32_t per_rank = all_ones<uint32_t> / (uint32_t(rank_range >> dropped_bits) + 1);
        const uint32_t per_position =
            all_ones<uint32_t> / greater(box.positions.greatest - box.positions.least, 1u);
        return {box, Expected == Ties::Anywhere ? bucket_count : bucket_count / 2, dropped_bits, per_rank,
                per_position};
    }

    // Whether the ranks are so few that the candidates may fill only a small part of the box.
    __device__ bool has_few_ranks() const {
        constexpr Code most_range = 16;
        return Expected == Ties::Anywhere && !box.ranks.is_one_rank() &&
               box.ranks.greatest - box.ranks.least <= most_range;
    }

    // Makes the buckets divide only this range of places. Between two splitters of a sort, say, one rank may
    // have only the last positions, and the next rank only the first positions.
    __device__ void narrow_to(Extent<uint32_t> places) {
        least_place = places.least;
        magnification = all_ones<uint32_t> / greater(places.greatest - places.least, 1u);
    }

    // How far through the box a candidate lies, in units of 2^-32.
    template <class Node>
    __device__ uint32_t place_of(Node node) const {
        // Once bits are dropped, different ranks look alike, and their positions do not give their order.
        const uint32_t by_position = fraction_of(dropped_bits == 0 ? per_rank : 0, position_fraction(node));
        return uint32_t((node.rank - box.ranks.least) >> dropped_bits) * per_rank + by_position;
    }

    template <class Node>
    __device__ uint32_t operator()(Node node) const {
        if (Expected == Ties::AtGreatestRank && node.rank == box.ranks.greatest)
            return count + fraction_of(count, position_fraction(node));
        return fraction_of(count, (place_of(node) - least_place) * magnification);
    }

private:
    template <class Node>
    __device__ uint32_t position_fraction(Node node) const {
        return (node.position - box.positions.least) * per_position;
    }

    // `fraction` is in units of 2^-32, so the result is below `whole`, unless that is 0.
    __device__ static uint32_t fraction_of(uint32_t whole, uint32_t fraction) {
        return uint32_t(uint64_t(whole) * fraction >> 32);
    }
};

}  // namespace rocprim_shim
