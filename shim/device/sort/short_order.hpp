// Computes: the stable order of each segment in a tile, where a segment's slots are within one wave and the
//   ranks have up to 32 bits.
// Method: a most-significant-digit sort that takes one pass of the sorting network, or seldom two. A segment
//   of 2^s slots needs s bits for an index. So a word holds the index and all but the lowest s bits of the
//   rank. Those lowest bits rarely matter, so one pass mostly gives the order. A comparison of neighbours'
//   whole ranks confirms that order.
//
//   If that check fails, the keys that tied in the first pass are now side by side, in groups. A second pass
//   sorts words that hold the number of the key's group, the bits that were left out, and the index.
// Shared memory: the caller's ranks, which are only read.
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

    // The rank in each slot. A slot of padding has all ones.
    SlotBuffer& ranks;
    // The number of low bits that order the keys. Any higher bits are the same in every key.
    unsigned rank_bits;
    unsigned slot_bits;

    __device__ static bool takes(unsigned slot_bits) {
        return slot_bits >= min_slot_bits && slot_bits <= max_slot_bits;
    }

    // Sets `sources[k]` to the offset of the original slot of the element that belongs in this thread's
    // blocked slot k. Every lane of the wave must call it.
    __device__ void find(Items& sources) const {
        Items words;
        ranks.read_blocked(words);
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k)
            words[k] = ((words[k] << unused_bits()) & ~index_mask()) + first_index() + k;

#pragma unroll 1
        for (;;) {
            sort_within_waves(words, slot_bits);
            bool has_inversion = false;
            for_each_rank(words,
                          [&](unsigned, uint32_t before, uint32_t rank) { has_inversion |= rank < before; });
            // A second pass leaves no inversion, so the loop runs at most twice.
            if (!vendor::any_in_wave(has_inversion)) break;
            make_second_words(words);
        }
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) sources[k] = source_of(words[k]);
    }

private:
    __device__ unsigned unused_bits() const { return 32 - rank_bits; }
    __device__ uint32_t index_mask() const { return (1u << slot_bits) - 1; }
    // The index within its segment of this thread's first slot.
    __device__ uint32_t first_index() const { return SlotBuffer::blocked_slot(0) & index_mask(); }

    __device__ uint32_t source_of(uint32_t word) const {
        return SlotBuffer::offset((SlotBuffer::blocked_slot(0) & ~index_mask()) | (word & index_mask()));
    }

    // Calls `function(k, before, rank)` for each word. `rank` is the whole rank of word k. `before` is the
    // whole rank of the previous word in the segment, or 0 for the segment's first word.
    template <class Function>
    __device__ void for_each_rank(const Items& words, Function function) const {
        const uint32_t last = ranks.at(source_of(words[network_items - 1]));
        const uint32_t last_of_earlier_lane = from_lane_before(last);
        uint32_t before = first_index() == 0 ? 0 : last_of_earlier_lane;
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) {
            const uint32_t rank = k == network_items - 1 ? last : ranks.at(source_of(words[k]));
            function(k, before, rank);
            before = rank;
        }
    }

    // Makes the words of the second pass. The groups are numbered across the whole wave, which keeps their
    // order within each segment.
    __device__ void make_second_words(Items& words) const {
        uint32_t groups = 0;
        for_each_rank(words, [&](unsigned k, uint32_t before, uint32_t rank) {
            groups += (rank ^ before) << unused_bits() > index_mask();
            const uint32_t digit = (groups << slot_bits) + ((rank << unused_bits()) & index_mask());
            words[k] = (digit << slot_bits) + (words[k] & index_mask());
        });
        const uint32_t earlier_groups = wave_inclusive_scan(groups, Add{}) - groups;
#pragma unroll
        for (uint32_t& word : words) word += earlier_groups << (2 * slot_bits);
    }
};

}  // namespace rocprim_shim
