// Computes: the stable order of each segment in a tile, where a segment's slots are within one wave and the
//   ranks have up to 32 bits.
// Method: a most-significant-digit sort in one pass of the sorting network, or seldom two. A segment of
//   2^s slots needs s bits for an index, which leaves a word room for all but the lowest s bits of a rank.
//   Those bits rarely matter, so one pass mostly gives the order, and a look at the whole ranks confirms it.
//
//   Otherwise, the keys that tied are now side by side. A second pass sorts words that hold the number of
//   such a group, the bits that were left out, and the index.
// Shared memory: the caller's ranks, which it only reads.
// Barriers: none.
#pragma once
#include "device/sort/slot_buffer.hpp"

namespace rocprim_shim {

struct ShortOrder {
    using Items = uint32_t[network_items];
    // A segment has all the slots of at least one thread, and at most those of a wave.
    static constexpr unsigned min_slot_bits = 4;
    static constexpr unsigned max_slot_bits = constant_bit_length(wave_lanes * network_items - 1);
    static_assert(1 << min_slot_bits == network_items);
    static_assert(3 * max_slot_bits < 32, "the three fields of the second pass must fit a word");

    // Padding has all ones.
    SlotBuffer& ranks;
    // Any bits above these are the same in every key.
    unsigned rank_bits;
    unsigned slot_bits;

    __device__ static bool takes(unsigned slot_bits) {
        return slot_bits >= min_slot_bits && slot_bits <= max_slot_bits;
    }

    // Sets `sources[k]` to the offset of the original slot of the element that belongs in this thread's
    // blocked slot k. Every lane of the wave must call it.
    __device__ void find(Items& sources) const {
        const uint32_t first_slot = SlotBuffer::blocked_slot(0);
        const uint32_t first_index = first_slot & index_mask();
        const uint32_t segment_slot = first_slot - first_index;
        Items words;
        ranks.read_blocked(words);
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k)
            words[k] = ((words[k] << unused_bits()) & ~index_mask()) + first_index + k;

#pragma unroll 1
        for (;;) {
            sort_within_waves(words, slot_bits);
            Items sorted_ranks;
#pragma unroll
            for (unsigned k = 0; k < network_items; ++k) {
                sources[k] = SlotBuffer::offset(segment_slot + (words[k] & index_mask()));
                sorted_ranks[k] = ranks.at(sources[k]);
            }
            const uint32_t last_of_earlier_lane = from_lane_before(sorted_ranks[network_items - 1]);
            const uint32_t rank_before = first_index == 0 ? 0 : last_of_earlier_lane;
            // The second pass always ends here.
            if (!vendor::any_in_wave(has_inversion(rank_before, sorted_ranks))) return;
            make_second_words(rank_before, sorted_ranks, words);
        }
    }

private:
    __device__ unsigned unused_bits() const { return 32 - rank_bits; }
    __device__ uint32_t index_mask() const { return (1u << slot_bits) - 1; }

    __device__ static bool has_inversion(uint32_t rank_before, const Items& ranks) {
        bool found = ranks[0] < rank_before;
#pragma unroll
        for (unsigned k = 1; k < network_items; ++k) found |= ranks[k] < ranks[k - 1];
        return found;
    }

    // The groups are numbered through the wave, which keeps their order within each segment.
    __device__ void make_second_words(uint32_t rank_before, const Items& ranks, Items& words) const {
        uint32_t groups = 0;
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) {
            const uint32_t differing_bits = ranks[k] ^ (k == 0 ? rank_before : ranks[k - 1]);
            groups += differing_bits << unused_bits() > index_mask();
            const uint32_t digit = (groups << slot_bits) + ((ranks[k] << unused_bits()) & index_mask());
            words[k] = (digit << slot_bits) + (words[k] & index_mask());
        }
        const uint32_t earlier_groups = wave_inclusive_scan(groups, Add{}) - groups;
#pragma unroll
        for (uint32_t& word : words) word += earlier_groups << (2 * slot_bits);
    }
};

}  // namespace rocprim_shim
