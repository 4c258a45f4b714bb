// The lists of work of the distribution sort. Kernels write them for later kernels, so the host never waits.
//
// The sort is a most-significant-digit radix sort that finishes in shared memory, after Stehle and Jacobsen
// (2017). A bucket is a range of positions, and the keys that belong there. Each level splits its buckets by
// a digit. A part that is still long is a bucket of the next level. Short parts are joined into leaves, which
// are sorted into the output.
//
// A split does not move a part's keys together. It only orders each tile by digit, so it needs no counts
// beforehand, and writes whole lines of memory. A part is then a run of keys in each tile, and the next
// kernel gathers those runs as it reads them. The levels write to the output and the spare in turn.
#pragma once
#include "device/core/key_order.hpp"
#include "device/core/vectors.hpp"
#include "device/sort/column.hpp"
#include "device/sort/distribution/digits.hpp"
#include "device/sort/network.hpp"

namespace rocprim_shim::distribution {

// The keys that a block splits at once.
template <class Code>
constexpr unsigned split_items = tuning::distribution_split_bytes / sizeof(Code);
template <class Code>
constexpr unsigned tile_len = tuning::distribution_split_threads * split_items<Code>;

// The most keys in a leaf.
template <class Code>
constexpr unsigned leaf_threads =
    sizeof(Code) == 4 ? tuning::distribution_leaf_threads_32 : tuning::distribution_leaf_threads_64;
template <class Code>
constexpr unsigned leaf_len = leaf_threads<Code> * network_items;

// What fits both a leaf and a tile. Every bucket is longer.
template <class Code>
constexpr unsigned short_len = lesser(leaf_len<Code>, tile_len<Code>);

// A level whose digits divide the range evenly takes 8 bits from it, so this many leave only equal keys. A
// level of sampled digits comes before them, and promises nothing.
template <class Code>
constexpr unsigned range_levels = 8 * sizeof(Code) / digit_bits;

// One word of each element of a column, whose elements have `Stride` of them.
template <class W, unsigned Stride = 1>
struct ElementPart {
    using Word = W;
    static constexpr unsigned stride = Stride;
    unsigned word;

    __device__ const W* input(const Column& column) const { return column.input_as<W>() + word; }
    __device__ W* output(const Column& column, uint32_t element) const {
        return column.output_as<W>() + size_t(element) * Stride + word;
    }
};

// Values pass through the shared memory that the keys did, so wider ones go in halves.
template <class Code, class Function>
__device__ void for_each_value_part(const Column& values, Function function) {
    with_value_word(values, [&](auto value) {
        using W = Word<lesser(sizeof value, sizeof(Code))>;
        constexpr unsigned parts = sizeof value / sizeof(W);
#pragma unroll 1
        for (unsigned word = 0; word < parts; ++word) function(ElementPart<W, parts>{word});
    });
}

// The keys of one tile that have one digit. There is at least one. A bucket's runs are listed by digit and
// then by tile, so each ends where the next begins.
struct alignas(8) Run {
    // The position at which its first key belongs.
    uint32_t begin;
    // What to add to such a position, to get where the key is. It may wrap around.
    uint32_t shift;
};

// The positions that one block takes: a tile or a leaf.
struct alignas(16) Piece {
    uint32_t begin;
    uint32_t len;
    // The run that holds `begin`, and a bound on the runs that follow. If the two are the same, there are
    // no runs, and the keys are at these very positions.
    uint32_t first_run;
    uint32_t end_run;

    SHIM_FN static Piece contiguous(uint32_t begin, uint32_t len) { return {begin, len, 0, 0}; }
    __device__ bool has_runs() const { return first_run != end_run; }
};

template <class Code>
struct Tile {
    // The row of a leaf that is only being moved to the spare.
    static constexpr uint32_t no_row = all_ones<uint32_t>;
    Piece piece;
    // Its bucket's.
    Spread<Code> spread;
    // The index of its `TileRow`.
    uint32_t row;
};

// What a split found in a tile.
template <class Code>
struct TileRow {
    Extent<Code> extent;
    // Where each digit's keys start in the tile, and then its length.
    uint16_t starts[digit_count + 1];
};

// Blocks share the planning of a long bucket. Each takes a group of its tiles.
//
// A bucket's places in the tables follow from its position, so its blocks need not agree on them first. A
// table has an entry for each so many positions, which is enough for any bucket.
template <class Code>
struct Bucket {
    static constexpr uint32_t positions_per_row = tile_len<Code> / 2;
    static constexpr uint32_t group_min_tiles = tuning::distribution_group_min_tiles;
    static constexpr uint32_t positions_per_group = group_min_tiles * positions_per_row;
    static_assert(positions_per_row <= short_len<Code>);
    uint32_t begin;
    uint32_t len;
    // Of a range that holds all its keys. The first level does not use it.
    Spread<Code> spread;

    SHIM_FN static uint32_t tiles_in(uint32_t len) { return (len + tile_len<Code> - 1) / tile_len<Code>; }
    __device__ uint32_t groups() const {
        const uint32_t wanted = greater(tiles_in(len) / group_min_tiles, 1u);
        return lesser(wanted, uint32_t(tuning::distribution_max_groups));
    }
    __device__ uint32_t first_tile_of(uint32_t group) const { return group * tiles_in(len) / groups(); }
    __device__ uint32_t tile_begin(uint32_t tile) const { return begin + tile * tile_len<Code>; }

    __device__ uint32_t first_row() const { return begin / positions_per_row; }
    __device__ uint32_t first_run() const { return first_row() * digit_count; }
    // Only a bucket of several groups has such entries.
    __device__ uint32_t first_group_tally() const { return begin / positions_per_group; }

    __device__ Tile<Code> tile(uint32_t index, uint32_t first_run, uint32_t end_run) const {
        const uint32_t own_len = lesser(len - index * tile_len<Code>, uint32_t(tile_len<Code>));
        return {{tile_begin(index), own_len, first_run, end_run}, spread, first_row() + index};
    }
};

template <class Code>
struct Group {
    Bucket<Code> bucket;
    // Among the bucket's groups.
    uint32_t index;

    __device__ uint32_t first_tile() const { return bucket.first_tile_of(index); }
    __device__ uint32_t end_tile() const { return bucket.first_tile_of(index + 1); }
};

// Its order does not matter. Its length starts at 0.
template <class T>
struct List {
    uint32_t* len;
    T* entries;

    // Room for `count` more entries.
    __device__ T* reserve(uint32_t count) const { return entries + (count == 0 ? 0 : atomicAdd(len, count)); }

    // The entry that is this far after the block's first, or null.
    __device__ const T* ahead(uint32_t distance) const {
        return blockIdx.x + distance < *len ? entries + blockIdx.x + distance : nullptr;
    }

    // The blocks of the grid take the entries in turn, with a barrier between two of them.
    template <class Function>
    __device__ void for_each(Function function) const {
        const uint32_t count = *len;
        for (uint32_t index = blockIdx.x; index < count; index += gridDim.x) {
            const T entry = entries[index];
            if (index != blockIdx.x) __syncthreads();
            function(entry);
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
