// The lists of work of the distribution sort. Kernels write them for later kernels, so the host never waits.
//
// The sort is a most-significant-digit radix sort that finishes in shared memory, after Stehle and Jacobsen
// (2017). A bucket is a range of positions that holds the right keys, in the wrong order. Each level splits
// its buckets by a digit. A part that is still long is a bucket of the next level. Short parts are joined
// into leaves, and one last kernel sorts each leaf.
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

// A level whose digits divide the range evenly takes 8 bits from it, so this many leave only equal keys. A
// level of sampled digits comes before them, and promises nothing.
template <class Code>
constexpr unsigned range_levels = 8 * sizeof(Code) / digit_bits;

// The buffer of a `Column` that a range's elements are in.
enum class Buffer : uint32_t { Input, Output, Spare };

// Where a split writes: from the input to the spare, and then to the output and the spare in turn.
SHIM_FN Buffer buffer_after(Buffer buffer) {
    return buffer == Buffer::Spare ? Buffer::Output : Buffer::Spare;
}

template <class W>
__device__ W* elements_in(const Column& column, Buffer buffer) {
    char* const written = buffer == Buffer::Output ? column.output : column.spare;
    return reinterpret_cast<W*>(buffer == Buffer::Input ? const_cast<char*>(column.input) : written);
}

// One word of each element of a column, whose elements have `Stride` of them.
template <class W, unsigned Stride = 1>
struct ElementPart {
    using Word = W;
    static constexpr unsigned stride = Stride;
    unsigned word;

    __device__ W* of(const Column& column, Buffer buffer, uint32_t element) const {
        return elements_in<W>(column, buffer) + size_t(element) * Stride + word;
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

// A bucket, a tile of one, or a leaf.
struct alignas(16) Range {
    uint32_t begin;
    uint32_t len;
    Buffer buffer;
    // For a tile, the index of its bucket.
    uint32_t bucket;

    // Or else an empty range.
    __device__ Range only_if(bool condition) const { return {begin, condition ? len : 0, buffer, bucket}; }

    template <class W>
    __device__ const W* elements(const Column& column) const {
        return elements_in<W>(column, buffer) + begin;
    }

    // Has the block's threads start to fetch these elements of the column into the cache.
    __device__ void prefetch(const Column& column) const {
        const char* const bytes = elements_in<char>(column, buffer) + begin * column.size;
#pragma unroll 1
        for (uint32_t byte = threadIdx.x * cache_line_bytes; byte < len * uint32_t(column.size);
             byte += blockDim.x * cache_line_bytes)
            vendor::prefetch(bytes + byte);
    }
};

template <class Code>
struct Bucket {
    using Atomic = Conditional<sizeof(Code) == 4, uint32_t, AtomicU64>;
    Range range;
    Spread<Code> spread;
    // The least and greatest rank of its keys, which `CountDigits` finds.
    Atomic least;
    Atomic greatest;
    uint32_t first_tile;
};

struct LevelSize {
    uint32_t buckets;
    uint32_t tiles;
};

template <class Code>
struct Level {
    LevelSize* size;
    Bucket<Code>* buckets;
    // A bucket's tiles are consecutive and in order. `PlanSplits` empties those that need no split.
    Range* tiles;
};

struct Leaves {
    uint32_t* count;
    Range* ranges;
};

// Each lane's `range` is cut into pieces, which go to the list from that lane's `first` on. A lane with
// nothing to list gives an empty range. Every lane of the warp must call it, and all help with each range.
__device__ inline void list_pieces(const Range& range, uint32_t piece_len, Range* list, uint32_t first) {
    for (uint32_t lanes = vendor::ballot(range.len != 0); lanes != 0; lanes &= lanes - 1) {
        const unsigned owner = bit_length(lanes & -lanes) - 1;
        const Range whole = shuffle(range, owner);
        Range* const pieces = list + shuffle(first, owner);
        for (uint32_t offset = lane() * piece_len; offset < whole.len; offset += warp_lanes * piece_len) {
            const uint32_t len = lesser(whole.len - offset, piece_len);
            pieces[offset / piece_len] = {whole.begin + offset, len, whole.buffer, whole.bucket};
        }
    }
}

// Lists a range as leaves: it fits one, or else its keys are all equal. As for `list_pieces`.
template <class Code>
__device__ void list_leaves(const Leaves& leaves, const Range& range) {
    constexpr uint32_t len = leaf_len<Code>;
    const uint32_t first = range.len != 0 ? atomicAdd(leaves.count, uint32_t(divide_up(range.len, len))) : 0;
    list_pieces(range, len, leaves.ranges, first);
}

// Lists a range as a bucket of this level. As for `list_pieces`.
template <class Code>
__device__ void list_bucket(const Level<Code>& level, Range range, const Spread<Code>& spread) {
    uint32_t first_tile = 0;
    if (range.len != 0) {
        range.bucket = atomicAdd(&level.size->buckets, 1u);
        first_tile = atomicAdd(&level.size->tiles, uint32_t(divide_up(range.len, tile_len<Code>)));
        level.buckets[range.bucket] = {range, spread, all_ones<Code>, 0, first_tile};
    }
    list_pieces(range, tile_len<Code>, level.tiles, first_tile);
}

// How many keys have each digit in the tiles before a given one, whatever their buckets. The tiles are
// counted in groups of consecutive ones. Every table has a row of `digit_count` numbers for each entry.
struct DigitCounts {
    // For each tile, and one past the last: the count within its group.
    uint32_t* before_tile;
    // For each group: its own count, which `SumGroups` replaces by that of the groups before it.
    uint32_t* before_group;
    // For each bucket: what to add to a count, to get the position of the next key with that digit.
    uint32_t* bucket_offsets;
    uint32_t groups;

    // The groups have room for one tile more than there are.
    __device__ uint32_t group_len(uint32_t tiles) const { return tiles / groups + 1; }

    __device__ uint32_t before(uint32_t tile, uint32_t tiles, uint32_t digit) const {
        return before_tile[tile * digit_count + digit] +
               before_group[(tile / group_len(tiles)) * digit_count + digit];
    }
};

// The arguments that the kernels of a level share.
template <class Code>
struct Pass {
    KeyOrder<Code> order;
    Column keys;
    Level<Code> level;
    DigitCounts counts;
    const Cell* cells;
};

}  // namespace rocprim_shim::distribution
