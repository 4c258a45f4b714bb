// Computes: a stable sort of each segment in a tile, with its values. A block takes one tile, as
//   tile_layout.hpp lays it out. The input may be the output.
// Method: a least-significant-digit sort with 16-bit digits, in which each pass is a sorting network.
//
//   The network sorts 32-bit words. Each has a digit of a key's rank in its high half, and the slot where the
//   key now stands in its low half. Equal digits therefore keep their order, and that is all that passes from
//   the lowest digit up need. A 32-bit key takes two passes, which is fewer instructions than one pass on
//   64-bit words. The cost does not depend on the data.
//
//   The passes move no key. They build a permutation, `sources`, which gives for each slot the slot whose
//   element belongs there. The keys and then the values are moved once, at the end.
//
//   Padding has the greatest digits and starts after its segment's keys, so it stays after them.
// Shared memory: two buffers of a word for each slot, 33 KiB in all.
//
//                     | `first`              | `second`
//   finding the order | 32 bits of each rank | the network's exchanges, and the permutation
//   moving the keys   | their low words      | their high words, if they have 8 bytes
//   moving the values | their high words     | their low words
//
// Barriers: one between each filling of a buffer and its reading by other threads. A buffer is filled again
//   only after a later barrier. The buffers take turns so that, where it can be, that is a barrier which the
//   other buffer needs anyway.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/sort/column.hpp"
#include "device/sort/tile_layout.hpp"

namespace rocprim_shim {

// A word of shared memory for each slot of a tile. A slot is named by its byte offset in the buffer. Offsets
// rise with the slots, fit half a word, and can be used as they are, with no shift and no padding to add.
struct SlotBuffer {
    uint32_t words[padded(sort_tile)];

    // This thread's slot k when it reads or writes global memory.
    __device__ static unsigned striped_offset(unsigned k) { return 4 * padded_striped(k); }
    // Its slot k in the network.
    __device__ static unsigned blocked_offset(unsigned k) {
        return 4 * (padded(threadIdx.x * network_items) + k);
    }

    __device__ uint32_t& at(unsigned offset) {
        return *reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(words) + offset);
    }

    // Half 0 of a word is its low half.
    __device__ uint16_t half_at(unsigned offset, unsigned half) const {
        const char* const halves = reinterpret_cast<const char*>(words) + half * sizeof(uint16_t);
        return *reinterpret_cast<const uint16_t*>(halves + offset);
    }
};

template <class Code>
struct TileSort {
    static constexpr LaunchShape shape = {block_threads, sizeof(Code) == 4
                                                             ? tuning::tile_sort_resident_blocks_32
                                                             : tuning::tile_sort_resident_blocks_64};
    TileSchedule schedule;
    KeyOrder<Code> order;
    // The bits of the ranks to sort by.
    BitRange bits;
    Column keys;
    Column values;

    static constexpr unsigned digit_bits = 16;
    // The half of a network's word that is a slot's offset.
    static constexpr uint32_t offset_mask = (1u << digit_bits) - 1;
    static_assert(sizeof(SlotBuffer) <= offset_mask);
    // A word for each of a thread's slots.
    using Items = uint32_t[network_items];

    __device__ void operator()() const {
        __shared__ SlotBuffer first;
        __shared__ SlotBuffer second;
        const TileContents tile = schedule.tile_of_this_block();
        const StripedSlots slots(tile);

        Items sources;
        find_order(tile, slots, first, second, sources);
        blocked_to_striped(sources, second);

        with_key_word<Code>(keys.size, [&](auto word) {
            permute<decltype(word)>(keys, tile.merge_passes, slots, sources, first, second);
        });
        with_value_word(values, [&](auto word) {
            permute<decltype(word)>(values, tile.merge_passes, slots, sources, second, first);
        });
    }

    template <class Function>
    __device__ static void for_each_item(Function function) {
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) function(k);
    }

    template <class W, class T>
    __device__ static void load(const Column& column, const StripedSlots& slots, T (&loaded)[network_items]) {
        for_each_item([&](unsigned k) { loaded[k] = column.input_as<W>()[slots.positions[k]]; });
    }

    // Sets `sources[k]` to the offset of the slot whose element belongs in this thread's blocked slot k.
    __device__ void find_order(const TileContents& tile, const StripedSlots& slots, SlotBuffer& ranks,
                               SlotBuffer& exchange, Items& sources) const {
        const unsigned first_thread_of_wave = threadIdx.x / max_wave_lanes * max_wave_lanes;
        const bool wave_has_keys = first_thread_of_wave * network_items < tile.used_slots();
        // Segments of one element are only copied.
        const bool needs_sorting = tile.slot_bits != 0;
        for_each_item([&](unsigned k) { sources[k] = SlotBuffer::blocked_offset(k); });

#pragma unroll 1
        for (unsigned shift = bits.begin; needs_sorting && shift < bits.end; shift += digit_bits) {
            // `ranks` holds two digits at a time, so it is filled in every other pass.
            const unsigned pass = (shift - bits.begin) / digit_bits;
            const unsigned half = pass % 2;
            if (half == 0) fill_ranks(slots, shift, ranks);

            Items words;
            for_each_item([&](unsigned k) {
                const uint32_t digit = ranks.half_at(sources[k], half);
                words[k] = (digit << digit_bits) + SlotBuffer::blocked_offset(k);
            });
            SortingNetwork{words, exchange.words, wave_has_keys}.sort(tile.slot_bits);

            // Each word now names the slot where its key stood before this pass.
            if (pass == 0)
                for_each_item([&](unsigned k) { sources[k] = words[k] & offset_mask; });
            else
                compose(sources, words, exchange);
        }
    }

    // Writes 32 bits of each key's rank, from bit `shift` up, to the key's original slot.
    __device__ void fill_ranks(const StripedSlots& slots, unsigned shift, SlotBuffer& ranks) const {
        Code loaded[network_items];
        with_key_word<Code>(keys.size, [&](auto word) { load<decltype(word)>(keys, slots, loaded); });
        for_each_item([&](unsigned k) {
            const uint32_t digits = uint32_t(order.rank(loaded[k]) >> shift);
            const uint32_t padding = slots.is_filled(k) ? 0 : all_ones<uint32_t>;
            ranks.at(SlotBuffer::striped_offset(k)) = digits | padding;
        });
        __syncthreads();
    }

    // Applies one more pass to the permutation: a slot takes the source of the slot that its word names.
    __device__ static void compose(Items& sources, const Items& sorted_words, SlotBuffer& exchange) {
        for_each_item([&](unsigned k) { exchange.at(SlotBuffer::blocked_offset(k)) = sources[k]; });
        __syncthreads();
        for_each_item([&](unsigned k) { sources[k] = exchange.at(sorted_words[k] & offset_mask); });
        __syncthreads();
    }

    // Trades the items of this thread's blocked slots for those of its striped ones.
    __device__ static void blocked_to_striped(Items& items, SlotBuffer& exchange) {
        for_each_item([&](unsigned k) { exchange.at(SlotBuffer::blocked_offset(k)) = items[k]; });
        __syncthreads();
        for_each_item([&](unsigned k) { items[k] = exchange.at(SlotBuffer::striped_offset(k)); });
    }

    // Copies a column to shared memory, and from there to its sorted positions. A barrier lies between the
    // block's loads and its stores, so it works in place.
    //
    // On entry, `low` is free, but other threads may still be reading `high`. On return `high` is free.
    template <class W>
    __device__ static void permute(const Column& column, unsigned merge_passes, const StripedSlots& slots,
                                   const Items& sources, SlotBuffer& low, SlotBuffer& high) {
        constexpr bool is_wide = sizeof(W) == 8;
        CodeOf<W> elements[network_items];
        load<W>(column, slots, elements);
        if constexpr (is_wide) {
            __syncthreads();
            for_each_item(
                [&](unsigned k) { high.at(SlotBuffer::striped_offset(k)) = uint32_t(elements[k] >> 32); });
        }
        for_each_item([&](unsigned k) { low.at(SlotBuffer::striped_offset(k)) = uint32_t(elements[k]); });
        __syncthreads();

        W* const output = column.buffer_before<W>(merge_passes);
        for_each_item([&](unsigned k) {
            CodeOf<W> element = low.at(sources[k]);
            if constexpr (is_wide) element |= uint64_t(high.at(sources[k])) << 32;
            if (slots.is_filled(k)) output[slots.positions[k]] = W(element);
        });
        if constexpr (is_wide) __syncthreads();
    }
};

}  // namespace rocprim_shim
