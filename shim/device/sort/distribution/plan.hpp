// Computes: the work that follows from a split of the distribution sort: the fragments, the leaves, and the
//   next level's groups and tiles. work.hpp defines these terms.
// Method: the split has left each part as up to one fragment in each tile. A block takes a group of a
//   bucket's tiles, and thread d takes the part of digit d. There are three steps.
//   1. `locate_part`: a scan of the digits' tallies gives each part its positions, and its place in the list
//      of fragments.
//   2. `list_fragments_and_pieces`: the thread lists its part's fragments in the group's tiles. A part
//      that is too long for a leaf is cut into pieces, and the thread lists the pieces that begin in
//      those fragments.
//   3. `list_whole_parts`: the bucket's first block lists each long part whose keys may differ as a bucket of
//      the next level, and joins the short parts into leaves.
//
//   So a part has one of four outcomes:
//
//       its keys                           it becomes        its pieces are
//       fit a leaf                         part of a leaf    none
//       are too many, and may differ       a bucket          tiles, for the next split
//       are too many, and must be equal    sorted already    leaves, which only copy the keys to the output
//       are a finished bucket              nothing           none
//
//   A leaf holds up to `leaf_len` keys at a level that writes to the spare, and up to `short_len` at a level
//   that writes to the output. Keys "may differ" if several ranks within the bucket's extent have their
//   digit. The part's own keys are not compared. A bucket is finished if all its keys have one rank and
//   the split wrote them to the output.
//
// Shared memory and barriers: a copy of the first level's `DigitTable`; and those of fragment_stage.hpp,
//   join_parts.hpp, two block scans and a block reduction.
#pragma once

#include "device/sort/distribution/fragment_stage.hpp"
#include "device/sort/distribution/join_parts.hpp"
#include "device/sort/distribution/tally.hpp"
#include "device/sort/distribution/tuning.hpp"

namespace rocprim_shim::distribution {

// The keys of a bucket that have one digit.
template <class Code>
struct Part {
    // All of the part's positions and fragments.
    Piece whole;
    // Whether the part is too long for a leaf.
    bool is_long;
    // Whether the part is long and its keys may differ, so that the next level splits it.
    bool is_bucket;
    // The part as a bucket of the next level.
    Bucket<Code> bucket;
};

// The lists to which a level adds the pieces of its parts.
template <class Code>
struct NextWork {
    // Whether the split wrote to the output. A sorted leaf cannot be written there yet: the leaf's positions
    // hold fragments of other parts, which other blocks may not have read. So the next split first moves the
    // leaf to the spare. Such a leaf must therefore fit a tile too.
    bool is_in_output;
    List<Group<Code>> groups;
    List<Tile<Code>> tiles;
    List<Piece> leaves;

    // Where one thread lists its next pieces.
    struct Slots {
        Tile<Code>* tiles;
        Piece* leaves;
    };

    __device__ uint32_t longest_leaf() const { return is_in_output ? short_len<Code> : leaf_len<Code>; }

    // Reserves room for `count` tiles of a bucket, or else for `count` leaves. A leaf that must be moved to
    // the spare takes a tile as well.
    __device__ Slots reserve(bool for_bucket, uint32_t count) const {
        return {tiles.reserve(for_bucket || is_in_output ? count : 0),
                leaves.reserve(for_bucket ? 0 : count)};
    }

    __device__ void add_leaf(const Piece& leaf, Slots& slots) const {
        // With a scale of 0 every key has the digit 0, so the split only moves the tile.
        if (is_in_output) *slots.tiles++ = {leaf, {0, 0}, Tile<Code>::no_row};
        *slots.leaves++ = is_in_output ? Piece::contiguous(leaf.begin, leaf.len) : leaf;
    }
};

// The planning kernel. Every thread of the block must call each of its member functions.
template <class Code>
struct PlanParts {
    static constexpr LaunchShape shape = {digit_count, tuning::distribution_plan_resident_blocks};
    static constexpr unsigned batch_tiles = GroupRows<Code>::batch_tiles;

    List<Group<Code>> groups;
    const TileRow<Code>* rows;
    const GroupTally<Code>* tallies;
    // Null, except at the first level.
    const Sample<Code>* sample;
    Fragment* fragments;
    NextWork<Code> next;

    __device__ void operator()() const {
        groups.for_each([&](const Group<Code>& group) {
            // The barrier in `DigitTallies::of` also completes this copy.
            if (sample) first_table().template copy<digit_count>(sample->table);
            const auto own_rows = GroupRows<Code>::of(group, rows);
            const auto counts = DigitTallies<Code>::of(group, own_rows, tallies);
            // Keys of one rank are sorted. If they are in the output too, the bucket needs no more work.
            const bool is_finished = next.is_in_output && counts.extent.is_one_rank();
            if (is_finished) return;

            const Part<Code> part = locate_part(group.bucket, counts);
            list_fragments_and_pieces(group.bucket, own_rows, counts, part);
            if (group.index == 0) list_whole_parts(part);
        });
    }

    __device__ static DigitTable<Code>& first_table() {
        __shared__ DigitTable<Code> table;
        return table;
    }

    __device__ Part<Code> locate_part(const Bucket<Code>& bucket, const DigitTallies<Code>& counts) const {
        const Tally own = counts.bucket;
        const uint32_t begin = bucket.begin + block_exclusive_sum<digit_count>(own.keys);
        const uint32_t first_fragment =
            bucket.first_fragment() + block_exclusive_sum<digit_count>(own.fragments);
        const bool is_long = own.keys > next.longest_leaf();
        const Extent<Code> ranks = is_long ? ranks_with_digit(bucket.spread, counts.extent) : counts.extent;
        return {{begin, own.keys, first_fragment, first_fragment + own.fragments},
                is_long,
                is_long && !ranks.is_one_rank(),
                {begin, own.keys, Spread<Code>::of(ranks.least, ranks.greatest)}};
    }

    __device__ void list_fragments_and_pieces(const Bucket<Code>& bucket, const GroupRows<Code>& own_rows,
                                              const DigitTallies<Code>& counts,
                                              const Part<Code>& part) const {
        __shared__ FragmentStage<batch_tiles> stage;
        const Piece& whole = part.whole;

        // The part's keys and fragments in the tiles before the current batch.
        Tally so_far = counts.earlier_groups;
        const uint32_t piece_len = part.is_bucket ? tile_len<Code> : next.longest_leaf();
        const auto pieces_before = [&](uint32_t offset) { return (offset + piece_len - 1) / piece_len; };
        uint32_t piece = pieces_before(so_far.keys);
        const uint32_t end_piece = pieces_before(so_far.keys + counts.own_group.keys);
        auto slots = next.reserve(part.is_bucket, part.is_long ? end_piece - piece : 0);

        for (uint32_t first = own_rows.first_tile; first < own_rows.end_tile; first += batch_tiles) {
            const uint32_t batch_first_fragment = whole.first_fragment + so_far.fragments;
            Fragment* const batch = stage.own_batch();
            uint32_t batch_len = 0;
            own_rows.for_each_fragment(first, [&](uint32_t tile, uint32_t start, uint32_t len) {
                const uint32_t position = whole.begin + so_far.keys;
                batch[batch_len++] = {position, bucket.tile_begin(tile) + start - position};
                so_far = so_far + Tally{len, 1};
            });

            // The pieces that begin in this batch. Each piece names the fragment that holds its first key.
            for (; part.is_long && piece * piece_len < so_far.keys; ++piece) {
                const uint32_t offset = piece * piece_len;
                const auto has_begun = [&](uint32_t k) { return batch[k].begin <= whole.begin + offset; };
                const uint32_t fragment =
                    batch_first_fragment + partition_point(0u, batch_len, has_begun) - 1;
                if (part.is_bucket)
                    *slots.tiles++ = part.bucket.tile(piece, fragment, whole.end_fragment);
                else
                    next.add_leaf({whole.begin + offset, lesser(whole.len - offset, piece_len), fragment,
                                   whole.end_fragment},
                                  slots);
            }
            stage.write(fragments, batch_first_fragment, batch_len);
        }
    }

    __device__ void list_whole_parts(const Part<Code>& part) const {
        if (part.is_bucket) list_groups(next.groups, part.bucket);
        const Piece leaf = leaf_that_starts_with(part.whole, next.longest_leaf());
        auto slots = next.reserve(/*for_bucket=*/false, leaf.len != 0);
        if (leaf.len != 0) next.add_leaf(leaf, slots);
    }

    // The least and the greatest rank within `extent` that have this thread's digit. At least one rank must
    // have that digit. Both ends are found by a binary search, a bit at a time.
    __device__ Extent<Code> ranks_with_digit(const Spread<Code>& spread, const Extent<Code>& extent) const {
        const FirstDigits<Code> first_digits = sample ? sample->digits : FirstDigits<Code>{};
        const auto digit_of = [&](Code rank) {
            if (!sample) return range_digit(spread, rank);
            return first_digits.with_function(first_table(), [&](auto function) { return function(rank); });
        };
        Code first = extent.greatest;
        Code last = extent.least;
#pragma unroll 1
        for (unsigned bits = bit_length(Code(extent.greatest - extent.least)); bits != 0; --bits) {
            const Code step = Code(1) << (bits - 1);
            const Code earlier = first - lesser<Code>(step, first - extent.least);
            const Code later = last + lesser<Code>(step, extent.greatest - last);
            first = digit_of(earlier) >= threadIdx.x ? earlier : first;
            last = digit_of(later) <= threadIdx.x ? later : last;
        }
        return {first, last};
    }
};

}  // namespace rocprim_shim::distribution
