// The plan of a segmented sort: a list of its segments, binned by length. segments/bin_segments.hpp
// writes the list.
//
// Bin b has the segments of more than 2^(b - 1) and at most 2^b elements, except that `join_lowest_bins` may
// move the very shortest segments up a few bins. A short segment, which fits a tile, has one entry in the
// list. A long segment has an entry for each of its tiles, one after another. The entries of higher
// bins come first.
#pragma once
#include "device/core/segments.hpp"

namespace rocprim_shim {

// The elements in a tile of the segmented sort.
constexpr unsigned sort_tile_bits = 12;
constexpr unsigned sort_tile = 1 << sort_tile_bits;

// Enough for any length up to `segment_limit`.
constexpr unsigned bin_count = 32;

// The C ABI's rocprim_shim_plan_sizes.
struct BinSizes {
    // The number of entries in each bin.
    uint32_t entries[bin_count];

    // The number of entries in the higher bins, which is also the index of this bin's first entry.
    SHIM_FN uint32_t entries_above(unsigned bin) const {
        uint32_t sum = 0;
        for (unsigned other = 0; other < bin_count; ++other) sum += other > bin ? entries[other] : 0;
        return sum;
    }
};

// The base-2 logarithm of `len`, rounded up. `len` must not be 0.
SHIM_FN unsigned bin_of(uint32_t len) { return bit_length(len - 1); }

// The number of tiles in a segment of this length, which is also its number of entries.
SHIM_FN uint32_t tiles_in(uint32_t len) { return (len + sort_tile - 1) / sort_tile; }

struct alignas(8) ShortEntry {
    uint32_t begin;
    uint32_t len;
};

struct alignas(8) LongEntry {
    uint32_t segment;
    uint32_t tile_in_segment;
};

union PlanEntry {
    ShortEntry short_entry;
    LongEntry long_entry;
};

// One tile of a long segment.
struct LongSegmentTile {
    uint32_t segment_begin;
    uint32_t segment_len;
    // Where the tile begins in its segment.
    uint32_t offset;

    // The number of passes that merge the segment's sorted tiles into one run.
    SHIM_FN unsigned merge_passes() const {
        return greater(bin_of(segment_len), sort_tile_bits) - sort_tile_bits;
    }
};

struct SegmentPlan {
    Segments segments;
    // Null for rows, whose entries follow from the row's length.
    const PlanEntry* entries;

    // Entry `index` must belong to a long segment.
    __device__ LongSegmentTile long_tile(uint32_t index) const {
        const uint32_t tiles_in_row = tiles_in(uint32_t(segments.longest));
        const LongEntry entry =
            entries ? entries[index].long_entry : LongEntry{index / tiles_in_row, index % tiles_in_row};
        const uint32_t begin = uint32_t(segments.begin(entry.segment));
        const uint32_t end = uint32_t(segments.end(entry.segment));
        return {begin, end - begin, entry.tile_in_segment * sort_tile};
    }
};

}  // namespace rocprim_shim
