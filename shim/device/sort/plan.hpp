// The plan of a segmented sort: a list of its segments, binned by length. bin_segments.hpp writes it.
//
// Bin b has the segments of at most 2^b elements and more than half that, except that `join_lowest_bins` may
// move the very shortest up a few bins. A short segment, which fits a tile, has one entry in the list. A long
// one has an entry for each of its tiles, one after another. The entries of higher bins come first.
#pragma once
#include "device/core/segments.hpp"
#include "device/sort/network.hpp"

namespace rocprim_shim {

// Enough for any length up to `segment_limit`.
constexpr unsigned bin_count = 32;
static_assert(tuning::highest_joined_bin <= sort_tile_bits,
              "a short segment must stay in a bin of short ones");

// The C ABI's rocprim_shim_plan_sizes.
struct BinSizes {
    // The number of entries in each bin.
    uint32_t entries[bin_count];

    // The entries of the higher bins, which is also the index of this bin's first entry.
    SHIM_FN uint32_t entries_above(unsigned bin) const {
        uint32_t sum = 0;
        for (unsigned other = 0; other < bin_count; ++other) sum += other > bin ? entries[other] : 0;
        return sum;
    }
};

// The logarithm of `len`, rounded up. `len` is not 0.
SHIM_FN unsigned bin_of(uint32_t len) { return bit_length(len - 1); }

// The entries of a segment of this length.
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

    // The passes that merge the segment's sorted tiles into one run.
    SHIM_FN unsigned merge_passes() const {
        return greater(bin_of(segment_len), sort_tile_bits) - sort_tile_bits;
    }
};

struct SegmentPlan {
    Segments segments;
    // Null for rows, whose entries follow from the row's length.
    const PlanEntry* entries;

    // `index` is that of an entry of a long segment.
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
