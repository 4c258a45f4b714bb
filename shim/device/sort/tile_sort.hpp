// Computes: a stable sort of each segment in a tile, with its values. A block takes one tile, as
//   tile_layout.hpp lays it out. The input may be the output. A tile of a long segment goes to the output or
//   to the spare (the other half of the double buffer), whichever lets the last merge pass end in the output.
// Method: a least-significant-digit sort of the keys' ranks, the unsigned codes of `KeyOrder::rank`. A digit
//   has 16 bits, and each pass is a sorting network.
//
//   The passes move no key. They build a permutation, `sources`, which gives for each slot the original slot
//   of the element that belongs there. The keys and then the values are moved once, at the end.
//
//   The network sorts 32-bit words. The high half of a word is a key's digit. The low half is the slot where
//   that key would stand after the passes so far. Ties therefore go to the lower slot, so each pass is
//   stable. A 32-bit key takes two passes, which is fewer instructions than one pass on 64-bit words. In
//   short segments a 32-bit key mostly needs only one pass, so `ShortOrder` sorts those segments instead.
//
//   Padding has the greatest digit in every pass, and starts in higher slots than its segment's keys. So
//   padding stays after the keys, even after a key that it ties with.
// Shared memory: two buffers of a word for each slot, 32 KiB in all.
//
//                     | `first`              | `second`
//   finding the order | 32 bits of each rank | the network's exchanges, and the permutation
//   moving the keys   | their low words      | their high words, if they have 8 bytes
//   moving the values | their high words     | their low words
//
// Barriers: a buffer needs a barrier after it is filled, before other threads read it. It needs another after
//   it is read, before it is filled again. The buffers take turns, so one barrier mostly does the first job
//   for one buffer and the second job for the other. Only 8-byte words, which use both buffers at once, need
//   more barriers.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/sort/column.hpp"
#include "device/sort/short_order.hpp"
#include "device/sort/tile_layout.hpp"
#include "device/sort/tuning.hpp"

namespace rocprim_shim {

// With `OpaqueValues`, the host must first copy the values to both the output and the spare.
template <class Code, class Values>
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
    Values opaque_values;

    static constexpr unsigned digit_bits = 16;
    static_assert(sort_tile_bits <= digit_bits);
    // A word for each of a thread's slots.
    using Items = uint32_t[network_items];
    using Keys = Code[network_items];

    __device__ void operator()() const {
        __shared__ SlotBuffer first;
        __shared__ SlotBuffer second;
        if (schedule.is_block_idle()) return;
        const TileContents tile = schedule.tile_of_this_block();
        const StripedSlots slots(tile);

        Keys tile_keys;
        if constexpr (tuning::tile_sort_keeps_keys) load_keys(slots, tile_keys);
        Items blocked_sources;
        find_order(tile, slots, tile_keys, first, second, blocked_sources);
        Items sources;
        blocked_to_striped(blocked_sources, sources, second);

        recall_keys(slots, tile_keys);
        with_key_word<Code>(keys.size, [&](auto word) {
            permute(tile_keys, keys.buffer_before<decltype(word)>(tile.merge_passes), slots, sources, first,
                    second);
        });
        if constexpr (is_same<Values, OpaqueValues>) {
            move_opaque_values(tile, slots, sources, first, second);
        } else {
            // The buffers swap roles, since other threads may still be reading the keys from `first`.
            with_value_word(values, [&](auto word) {
                using W = decltype(word);
                W tile_values[network_items];
                load<W>(values, slots, tile_values);
                permute(tile_values, values.buffer_before<W>(tile.merge_passes), slots, sources, second,
                        first);
            });
        }
    }

    // Opaque values may not fit shared memory, so they are copied within global memory. Shared memory holds
    // each slot's position in the data and the offset of its source slot. The threads take the values' parts
    // in turn.
    __device__ void move_opaque_values(const TileContents& tile, const StripedSlots& slots,
                                       const Items& sources, SlotBuffer& source_offsets,
                                       SlotBuffer& positions) const {
        constexpr uint32_t padding = all_ones<uint32_t>;
        __syncthreads();
        for_each_item([&](unsigned k) {
            positions.at(SlotBuffer::striped_offset(k)) = slots.is_filled(k) ? slots.positions[k] : padding;
            source_offsets.at(SlotBuffer::striped_offset(k)) = sources[k];
        });
        __syncthreads();
        opaque_values.move(tile.merge_passes, tile.used_slots(),
                           [&](uint32_t slot, uint32_t& to, uint32_t& from) {
                               to = positions.at(SlotBuffer::offset(slot));
                               from = positions.at(source_offsets.at(SlotBuffer::offset(slot)));
                               return to != padding;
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

    __device__ void load_keys(const StripedSlots& slots, Keys& tile_keys) const {
        with_key_word<Code>(keys.size, [&](auto word) { load<decltype(word)>(keys, slots, tile_keys); });
    }

    // Where register pressure is high, the keys are loaded again for each use, mostly from the cache.
    __device__ void recall_keys(const StripedSlots& slots, Keys& tile_keys) const {
        if constexpr (!tuning::tile_sort_keeps_keys) load_keys(slots, tile_keys);
    }

    // Sets `sources[k]` to the offset of the original slot of the element that belongs in this thread's
    // blocked slot k.
    __device__ void find_order(const TileContents& tile, const StripedSlots& slots, Keys& tile_keys,
                               SlotBuffer& ranks, SlotBuffer& exchange, Items& sources) const {
        // Segments of one element are only copied.
        if (tile.slot_bits == 0) return set_unmoved(sources);
        const bool wave_has_keys = wave() * wave_lanes * network_items < tile.used_slots();
        recall_keys(slots, tile_keys);
        fill_ranks(slots, tile_keys, bits.begin, ranks);
        if (sizeof(Code) == 4 && bits.width() > digit_bits && ShortOrder::takes(tile.slot_bits)) {
            // A wave with only padding skips the sort. Its sources need only be valid offsets.
            for_each_item([&](unsigned k) { sources[k] = 0; });
            if (wave_has_keys) ShortOrder{ranks, bits.width(), tile.slot_bits}.find(sources);
            return;
        }

        set_unmoved(sources);
#pragma unroll 1
        for (unsigned pass = 0; pass * digit_bits < bits.width(); ++pass) {
            // `ranks` holds two digits at a time, so a wider key refills `ranks` for its upper digits.
            const unsigned half = pass % 2;
            if (sizeof(Code) == 8 && pass == 2) {
                recall_keys(slots, tile_keys);
                fill_ranks(slots, tile_keys, bits.begin + 2 * digit_bits, ranks);
            }

            Items words;
            for_each_item([&](unsigned k) {
                const uint32_t digit = ranks.half_at(sources[k], half);
                words[k] = (digit << digit_bits) + SlotBuffer::blocked_slot(k);
            });
            sort_within_block(words, tile.slot_bits, &exchange.at(0), wave_has_keys);

            // Each word now names the slot where its key stood before this pass.
            for_each_item([&](unsigned k) { words[k] = SlotBuffer::offset(words[k] % sort_tile); });
            if (pass == 0)
                for_each_item([&](unsigned k) { sources[k] = words[k]; });
            else
                compose(sources, words, exchange);
        }
    }

    __device__ static void set_unmoved(Items& sources) {
        for_each_item([&](unsigned k) { sources[k] = SlotBuffer::blocked_offset(k); });
    }

    // Writes 32 bits of each key's rank, from bit `shift` up, to the key's original slot. Any of those bits
    // that are past `bits.end` are the same in every key, so they do not affect the order.
    __device__ void fill_ranks(const StripedSlots& slots, const Keys& tile_keys, unsigned shift,
                               SlotBuffer& ranks) const {
        for_each_item([&](unsigned k) {
            const uint32_t digits = uint32_t(order.rank(tile_keys[k]) >> shift);
            const uint32_t padding = slots.is_filled(k) ? 0 : all_ones<uint32_t>;
            ranks.at(SlotBuffer::striped_offset(k)) = digits | padding;
        });
        __syncthreads();
    }

    // Applies one more pass to the permutation: a slot takes the source of the slot that it came from.
    __device__ static void compose(Items& sources, const Items& earlier_offsets, SlotBuffer& exchange) {
        exchange.write_blocked(sources);
        __syncthreads();
        for_each_item([&](unsigned k) { sources[k] = exchange.at(earlier_offsets[k]); });
        __syncthreads();
    }

    // Rearranges the block's items from blocked slots to striped slots. No barrier follows the reads, so
    // other threads may still be reading `exchange` on return.
    __device__ static void blocked_to_striped(const Items& blocked_items, Items& striped_items,
                                              SlotBuffer& exchange) {
        exchange.write_blocked(blocked_items);
        __syncthreads();
        for_each_item([&](unsigned k) { striped_items[k] = exchange.at(SlotBuffer::striped_offset(k)); });
    }

    // Copies a column's elements to shared memory, and from there to their sorted positions. A barrier lies
    // between the block's loads and its stores, so the input may be the output.
    //
    // On entry, `low` is free, but other threads may still be reading `high`. On return `high` is free.
    template <class Element, class W>
    __device__ static void permute(const Element (&elements)[network_items], W* destination,
                                   const StripedSlots& slots, const Items& sources, SlotBuffer& low,
                                   SlotBuffer& high) {
        constexpr bool is_wide = sizeof(W) == 8;
        if constexpr (is_wide) {
            // Waits for the previous step's readers of `high`.
            __syncthreads();
            for_each_item(
                [&](unsigned k) { high.at(SlotBuffer::striped_offset(k)) = uint32_t(elements[k] >> 32); });
        }
        for_each_item([&](unsigned k) { low.at(SlotBuffer::striped_offset(k)) = uint32_t(elements[k]); });
        __syncthreads();

        for_each_item([&](unsigned k) {
            CodeOf<W> element = low.at(sources[k]);
            if constexpr (is_wide) element |= uint64_t(high.at(sources[k])) << 32;
            if (slots.is_filled(k)) destination[slots.positions[k]] = W(element);
        });
        // The next call may write this `high` as its `low`, with no barrier first.
        if constexpr (is_wide) __syncthreads();
    }
};

}  // namespace rocprim_shim
