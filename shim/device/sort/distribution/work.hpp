// The terms of the distribution sort, and its lists of work. Kernels write the lists for later kernels, so
// the host never waits.
//
// The sort is a most-significant-digit radix sort that finishes in shared memory, after Stehle and Jacobsen
// (2017). It compares ranks, which are the keys' unsigned codes from `KeyOrder::rank`. It works in levels.
// Each level splits its buckets by an 8-bit digit of the rank (digits.hpp), and then plans the work that
// follows (plan.hpp).
//
//   bucket    A range of positions, and the keys that belong there once sorted. The first level's buckets
//             are the long segments.
//   tile      A slice of a bucket, of up to `tile_len` keys. A split orders each tile by digit, with one
//             block for the tile.
//   row       A split's record of one tile: where each digit's keys start in the tile.
//   part      All the keys of a bucket that have one digit. A part that is too long for a leaf becomes a
//             bucket of the next level, unless only one rank can have its digit.
//   fragment  The keys of one part that lie in one tile. After the split they are contiguous.
//   leaf      Up to `leaf_len` keys, which one block sorts in shared memory and writes to the output.
//             Neighbouring short parts are joined into one leaf.
//   piece     A tile or a leaf: the keys that one block reads.
//   group     Consecutive tiles of a bucket, whose rows one block reads to plan the next level.
//   batch     The few tiles of a group whose rows a planning thread loads at once.
//   tally     The number of keys and the number of fragments that one digit has in some tiles.
//   extent    The least and the greatest of some ranks.
//   spread    A linear map that stretches a range of ranks over a whole word. After the first level, a key's
//             digit is the top 8 bits of its stretched rank.
//
// A split does not move a part's keys together. It only reorders each tile, so it needs no histogram
// beforehand, and it writes whole cache lines. The next kernel gathers a part's fragments as it reads them.
// Here is a bucket of 12 keys, with tiles of 4 keys, leaves of up to 5, and the tens as the digit:
//
//                       tile 0              tile 1             tile 2
//     before the split  31 12 35 20         38 33 15 30        24 36 11 39
//     after the split   [12] [20] [31 35]   [15] [38 33 30]    [11] [24] [36 39]     [ ] is a fragment
//     the tile's row    0, 1, 2             0, 1, 1            0, 1, 2               starts of digits 1, 2, 3
//
//     part     fragments                    positions   becomes
//     digit 1  [12] [15] [11]               0..3        one leaf, together with digit 2
//     digit 2  [20] [24]                    3..5
//     digit 3  [31 35] [38 33 30] [36 39]   5..12       a bucket, with the tiles 31 35 38 33 and 30 36 39
//
// The output and the spare form a double buffer, and the levels write to them in turn.
#pragma once
#include "device/core/vectors.hpp"
#include "device/sort/column.hpp"
#include "device/sort/distribution/digits.hpp"
#include "device/sort/distribution/tuning.hpp"
#include "device/sort/network.hpp"

namespace rocprim_shim::distribution {

// The keys that a thread splits at once, and the keys that a block splits at once.
template <class Code>
constexpr unsigned split_items = tuning::distribution_split_bytes / sizeof(Code);
template <class Code>
constexpr unsigned tile_len = tuning::distribution_split_threads * split_items<Code>;

// The threads that sort a leaf, and the most keys in a leaf.
template <class Code>
constexpr unsigned leaf_threads =
    sizeof(Code) == 4 ? tuning::distribution_leaf_threads_32 : tuning::distribution_leaf_threads_64;
template <class Code>
constexpr unsigned leaf_len = leaf_threads<Code> * network_items;

// The most keys that fit both a leaf and a tile. Every bucket is longer than this.
template <class Code>
constexpr unsigned short_len = lesser(leaf_len<Code>, tile_len<Code>);

// A level whose digits divide a bucket's range of ranks evenly narrows that range by 8 bits. So after this
// many such levels, each part has only equal keys. The first level is not counted here: its digits come from
// a sample, and need not narrow the range at all.
template <class Code>
constexpr unsigned range_levels = 8 * sizeof(Code) / digit_bits;

// The keys of one tile that have one digit. A fragment is never empty. A bucket's fragments are listed by
// digit and then by tile, so each fragment ends where the next one begins.
struct alignas(8) Fragment {
    // The position that the fragment's first key would have if each part's keys were moved together.
    uint32_t begin;
    // Adding this to such a position gives the key's actual position in the buffer. The sum may wrap around.
    uint32_t shift;
};

// The positions that one block takes: a tile or a leaf.
struct alignas(16) Piece {
    uint32_t begin;
    uint32_t len;
    // The index of the fragment that holds `begin`, and an upper bound on the indices of the piece's
    // fragments. If the two are equal, the piece has no fragments: its keys are stored contiguously
    // from `begin`.
    uint32_t first_fragment;
    uint32_t end_fragment;

    SHIM_FN static Piece contiguous(uint32_t begin, uint32_t len) { return {begin, len, 0, 0}; }
    __device__ bool has_fragments() const { return first_fragment != end_fragment; }
};

// A block's work in a split.
template <class Code>
struct Tile {
    // The `row` of a leaf that the split only moves to the spare. Such a tile needs no row.
    static constexpr uint32_t no_row = all_ones<uint32_t>;
    Piece piece;
    // The `spread` of the tile's bucket, which gives the digits.
    Spread<Code> spread;
    // The index of the tile's `TileRow`.
    uint32_t row;
};

__device__ inline const Piece& piece_of(const Piece& leaf) { return leaf; }
template <class Code>
__device__ const Piece& piece_of(const Tile<Code>& tile) {
    return tile.piece;
}

// What a split found in a tile.
template <class Code>
struct TileRow {
    Extent<Code> extent;
    // Where each digit's keys start in the tile. The last entry is the tile's length.
    uint16_t starts[digit_count + 1];
};

// Several blocks share the planning of a long bucket. Each block takes a group of the bucket's tiles.
//
// A bucket's entries in the tables follow from its position, so those blocks need not agree on an allocation
// first. Its first entry in `rows` is `begin / positions_per_row`, which gives one entry for each half tile.
// Buckets are disjoint, so a bucket of n keys owns at least `floor(2 n / tile_len)` entries. The bucket needs
// `ceil(n / tile_len)` entries. That is never more, because a bucket is longer than half a tile. So the
// entries of two buckets never overlap, and `len` keys need at most `len / positions_per_row` rows.
//
// The table of fragments has `digit_count` entries for each row, since a tile has at most one fragment for
// each digit. The groups' tallies are placed as the rows are, with an entry for each `positions_per_group`.
template <class Code>
struct Bucket {
    static constexpr uint32_t positions_per_row = tile_len<Code> / 2;
    static constexpr uint32_t group_min_tiles = tuning::distribution_group_min_tiles;
    static constexpr uint32_t positions_per_group = group_min_tiles * positions_per_row;
    static_assert(positions_per_row <= short_len<Code>);
    uint32_t begin;
    uint32_t len;
    // The spread of a range of ranks that holds all the bucket's keys. The first level does not use it.
    Spread<Code> spread;

    SHIM_FN static uint32_t tiles_in(uint32_t len) { return (len + tile_len<Code> - 1) / tile_len<Code>; }
    __device__ uint32_t groups() const {
        const uint32_t wanted = greater(tiles_in(len) / group_min_tiles, 1u);
        return lesser(wanted, uint32_t(tuning::distribution_max_groups));
    }
    __device__ uint32_t first_tile_of(uint32_t group) const { return group * tiles_in(len) / groups(); }
    __device__ uint32_t tile_begin(uint32_t tile) const { return begin + tile * tile_len<Code>; }

    __device__ uint32_t first_row() const { return begin / positions_per_row; }
    __device__ uint32_t first_fragment() const { return first_row() * digit_count; }
    // Only a bucket of several groups has entries in the table of tallies.
    __device__ uint32_t first_group_tally() const { return begin / positions_per_group; }

    __device__ Tile<Code> tile(uint32_t index, uint32_t first_fragment, uint32_t end_fragment) const {
        const uint32_t own_len = lesser(len - index * tile_len<Code>, uint32_t(tile_len<Code>));
        return {{tile_begin(index), own_len, first_fragment, end_fragment}, spread, first_row() + index};
    }
};

template <class Code>
struct Group {
    Bucket<Code> bucket;
    // The group's index among the bucket's groups.
    uint32_t index;

    __device__ uint32_t first_tile() const { return bucket.first_tile_of(index); }
    __device__ uint32_t end_tile() const { return bucket.first_tile_of(index + 1); }
};

// The most entries that the lists of one level can get, for `len` keys. Let s be `short_len`.
//
// Groups: a bucket is longer than s. A bucket is divided only into groups of at least `group_min_tiles`
// tiles, and a full tile has at least s keys. So every group has over s keys. There are thus at most
// `len / s` groups, and at most as many buckets.
//
// Pieces:
// - A long part of n keys has at most `n / s + 1` pieces.
// - Short parts are joined until the next would not fit, so two neighbouring leaves hold more than s keys. A
//   stretch of short parts with n keys thus has at most `2 n / s + 1` leaves. A stretch ends at a long part
//   or at the end of a bucket.
// - Charge each long part with the `+ 1` of the stretch before it. The part then costs at most `n / s + 2`.
//   That is below `3 n / s`, because n is above s.
//
// So every key costs at most `3 / s`. The last stretch of each bucket adds 1, which is at most `len / s` in
// all. The total is at most `4 len / s` pieces. `pieces()` adds 1 to `groups()` because that division rounds
// down.
//
// The list of leaves can hold the leaves of two levels, so `max_leaves` in shim/src/sort/distribution.cpp
// doubles this bound. The comment on `Bucket` bounds the tables of rows, fragments and tallies.
template <class Code>
struct Capacities {
    size_t len;

    SHIM_FN size_t groups() const { return len / short_len<Code>; }
    SHIM_FN size_t pieces() const { return 4 * (groups() + 1); }
};

// A list of work in global memory. The order of its entries does not matter. `*len` must start at 0.
template <class T>
struct List {
    uint32_t* len;
    T* entries;
    uint32_t capacity;

    // Reserves room for `count` more entries. `Capacities` shows that no input overfills a list. If a change
    // to the sort breaks that bound, the kernel traps here instead of writing past the list.
    __device__ T* reserve(uint32_t count) const {
        if (count == 0) return entries;
        const uint32_t first = atomicAdd(len, count);
        if (first + count > capacity) vendor::trap();
        return entries + first;
    }

    // The entry that is taken `turn` turns after the first, or null if the list ends before that. The list is
    // taken from its end. The entries that took longest to plan are there, and they also take longest to
    // sort.
    __device__ const T* at(uint32_t turn) const {
        return turn < *len ? entries + (*len - 1 - turn) : nullptr;
    }

    // Calls `function` for each entry, in a grid-stride loop with a block for each entry. A barrier follows
    // each entry.
    template <class Function>
    __device__ void for_each(Function function) const {
        // Held in registers, the loop's state would be spilled, and would then miss the cache.
        __shared__ uint32_t next_turn;
        constexpr uint32_t no_turn = all_ones<uint32_t>;
        uint32_t turn = blockIdx.x;
        while (const T* const entry = at(turn)) {
            if (threadIdx.x == 0) next_turn = at(turn + gridDim.x) ? turn + gridDim.x : no_turn;
            function(T(*entry));
            __syncthreads();
            turn = next_turn;
            if (turn == no_turn) return;
            __syncthreads();
        }
    }
};

template <class Code>
__device__ void list_groups(const List<Group<Code>>& list, const Bucket<Code>& bucket) {
    const uint32_t count = bucket.groups();
    Group<Code>* const groups = list.reserve(count);
    for (uint32_t index = 0; index < count; ++index) groups[index] = {bucket, index};
}

}  // namespace rocprim_shim::distribution
