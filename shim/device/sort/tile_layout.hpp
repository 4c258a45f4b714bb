// Which elements each block of `TileSort` takes, and where they lie in its tile.
//
// A tile has 4096 slots. It holds either short segments from one bin of the segment plan
// (block/segment_plan.hpp), or one tile of a long segment. A segment of bin b has 2^b slots, with its
// elements first and padding after them. So in bin 3, slots 0 to 7 are the first segment's, slots 8 to 15 the
// second's, and a tile has room for 512 segments.
#pragma once
#include "device/block/segment_plan.hpp"
#include "device/sort/network.hpp"

namespace rocprim_shim {

// What a tile holds. One tile of a long segment counts here as a segment of its own.
struct TileContents {
    // Each segment has 2^slot_bits slots.
    unsigned slot_bits;
    uint32_t segment_count;
    // An entry for each segment. If null, the segments are rows of `segment_len`, `row_stride` apart.
    const PlanEntry* entries;
    // The position in the data of the first segment.
    uint32_t begin;
    uint32_t row_stride;
    // The length of each segment. With `entries`, this is only an upper bound.
    uint32_t segment_len;
    // The merge passes that will follow, for a tile of a long segment.
    unsigned merge_passes;

    __device__ static TileContents one_segment(unsigned slot_bits, uint32_t begin, uint32_t len,
                                               unsigned merge_passes) {
        return {slot_bits, 1, nullptr, begin, 0, len, merge_passes};
    }

    // From this slot on, there is only padding.
    __device__ uint32_t used_slots() const { return ((segment_count - 1) << slot_bits) + segment_len; }
};

// The positions in the data of a thread's 16 striped slots.
struct StripedSlots {
    // A slot of padding has the position of the tile's first element, so that loads need no bounds check.
    uint32_t positions[network_items] = {};
    // Bit k is set if slot k has an element, and clear if it is padding.
    uint32_t filled = 0;

    // Every thread of the block must call it, since `opaque` is a shuffle.
    __device__ explicit StripedSlots(const TileContents& tile) {
        if (tile.entries)
            locate_in_entries(tile);
        else
            locate_in_rows(tile);
        // An optimisation barrier. Without it, the mask becomes 16 predicates, which spill.
        filled = vendor::opaque(filled);
    }

    __device__ bool is_filled(unsigned k) const { return has_bit(filled, k); }

private:
    // A slot, as a segment of the tile and an index in that segment.
    //
    // Striped slot k is `k * block_threads + threadIdx.x`. Those two terms have no bit in common, so the
    // slot's coordinates are the sums of the terms' coordinates. The two `locate` functions call the terms'
    // coordinates `step` and `first`.
    struct Coordinates {
        uint32_t segment;
        uint32_t index;
    };

    __device__ static Coordinates coordinates(const TileContents& tile, uint32_t slot) {
        const uint32_t index_mask = (1u << tile.slot_bits) - 1;
        return {slot >> tile.slot_bits, slot & index_mask};
    }

    __device__ void locate_in_entries(const TileContents& tile) {
        const Coordinates first = coordinates(tile, threadIdx.x);
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) {
            const Coordinates step = coordinates(tile, k * block_threads);
            const uint32_t segment = first.segment + step.segment;
            const uint32_t index = first.index + step.index;
            const ShortEntry entry = tile.entries[lesser(segment, tile.segment_count - 1)].short_entry;
            set(tile, k, segment < tile.segment_count, index < entry.len, entry.begin + index);
        }
    }

    __device__ void locate_in_rows(const TileContents& tile) {
        const Coordinates first = coordinates(tile, threadIdx.x);
        const uint32_t first_position = tile.begin + first.segment * tile.row_stride + first.index;
        // These are negative if the first slot is already past the end.
        const int rows_left = int(tile.segment_count - first.segment);
        const int elements_left = int(tile.segment_len - first.index);
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) {
            const Coordinates step = coordinates(tile, k * block_threads);
            const uint32_t distance = step.segment * tile.row_stride + step.index;
            set(tile, k, int(step.segment) < rows_left, int(step.index) < elements_left,
                first_position + distance);
        }
    }

    __device__ void set(const TileContents& tile, unsigned k, bool segment_exists, bool index_exists,
                        uint32_t position) {
        const bool has_element = segment_exists & index_exists;
        positions[k] = has_element ? position : tile.begin;
        if (has_element) filled |= 1u << k;
    }
};

struct BlockInClass {
    unsigned class_index;
    // The block's index among the blocks of its class.
    uint32_t index;
    uint32_t class_first_entry;
    uint32_t class_end_entry;
};

// Shares the segment plan's entries out among the blocks of one launch. A class is a bin of the plan, except
// that all the bins of long segments form one class. As in the plan, higher classes come first.
struct TileSchedule {
    static constexpr unsigned long_class = sort_tile_bits + 1;
    struct ClassSize {
        uint32_t blocks;
        uint32_t entries;
    };

    SegmentPlan plan;
    // The size of each class. A bin of short segments is its own index, and `long_class` is the last index.
    ClassSize classes[long_class + 1];
    // If only the device knows the classes' sizes, `PlaceBlock` has written each block's class here.
    const BlockInClass* places = nullptr;

    __device__ bool is_block_idle() const { return places && places[blockIdx.x].class_end_entry == 0; }

    __device__ TileContents tile_of_this_block() const {
        BlockInClass block = find_class();
        if (places) block = places[blockIdx.x];
        if (block.class_index == long_class) {
            const LongSegmentTile tile = plan.long_tile(block.index);
            const uint32_t len = lesser(tile.segment_len - tile.offset, uint32_t(sort_tile));
            return TileContents::one_segment(bin_of(len), tile.segment_begin + tile.offset, len,
                                             tile.merge_passes());
        }

        const unsigned bin = block.class_index;
        const uint32_t capacity = sort_tile >> bin;
        const uint32_t first_in_bin = block.index * capacity;
        const uint32_t count =
            lesser(block.class_end_entry - block.class_first_entry - first_in_bin, capacity);
        if (!plan.entries) {
            const uint32_t stride = uint32_t(plan.segments.stride);
            return {bin, count, nullptr, first_in_bin * stride, stride, uint32_t(plan.segments.longest), 0};
        }
        const PlanEntry* entries = plan.entries + block.class_first_entry + first_in_bin;
        const ShortEntry first = entries->short_entry;
        // A lone segment needs no more loads of entries, and its exact length lets more waves skip work.
        if (count == 1) return TileContents::one_segment(bin, first.begin, first.len, 0);
        return {bin, count, entries, first.begin, 0, 1u << bin, 0};
    }

    // Finds this block's class. With branches, the search would be:
    //
    //     for (c = long_class; index >= classes[c].blocks; --c) index -= classes[c].blocks;
    //
    // It uses masks instead, to work around the compiler problem that `vendor::argument_if` describes.
    __device__ BlockInClass find_class() const {
        BlockInClass block = {long_class, blockIdx.x, 0, 0};
        // All ones while the block is past every class so far, and 0 from the block's own class on.
        uint32_t past_class_mask = all_ones<uint32_t>;
#pragma unroll
        for (int c = long_class; c >= 0; --c) {
            block.class_end_entry += vendor::argument_if(past_class_mask, classes[c].entries);
            past_class_mask = block.index >= classes[c].blocks ? past_class_mask : 0;
            block.index -= vendor::argument_if(past_class_mask, classes[c].blocks);
            block.class_first_entry += vendor::argument_if(past_class_mask, classes[c].entries);
            // Adding all ones subtracts one.
            block.class_index += past_class_mask;
        }
        return block;
    }
};

// A `ForEach` body over the blocks of a launch that sorts only the short segments of a plan. A block that is
// not needed gets a class with no entries.
struct PlaceBlock {
    const BinSizes* sizes;
    BlockInClass* places;

    __device__ void operator()(size_t block) const {
        auto index = uint32_t(block);
        uint32_t first_entry = sizes->entries_above(sort_tile_bits);
#pragma unroll 1
        for (int bin = sort_tile_bits; bin >= 0; --bin) {
            const uint32_t entries = sizes->entries[bin];
            const uint32_t blocks = (entries + (sort_tile >> bin) - 1) >> (sort_tile_bits - bin);
            if (index < blocks) {
                places[block] = {unsigned(bin), index, first_entry, first_entry + entries};
                return;
            }
            index -= blocks;
            first_entry += entries;
        }
        places[block] = {};
    }
};

}  // namespace rocprim_shim
