// Computes: a tree of minima over each segment's keys, from which top-k selects.
// Method: a tournament tree. Level 0 is the keys. Each node of a higher level is the least rank in a chunk of
//   32 consecutive nodes of the level below. A rank is the unsigned code from `KeyOrder::rank`. The chunks
//   under the highest level may be smaller. For 128,256 keys and a k of 50, level 1 has 4008 nodes, and level
//   2 has 126.
//
//   Order the nodes of a level by rank, with ties going to the lower position. Then the first k nodes of a
//   level lie in the chunks under the first k nodes of the level above. The reason is that any other chunk
//   has k chunks before it, and the minimum of each of those k comes before every node of that other
//   chunk. So once the keys have been read to build level 1, top-k reads only k chunks of each level,
//   whatever the data.
//
//   The keys are read as aligned vectors, so positions and chunks count from the aligned address at or before
//   the segment. The first and last chunks may be partly outside the segment.
// Shared memory and barriers: none. The lanes that share a chunk find its minimum by shuffles.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/core/segments.hpp"
#include "device/core/vectors.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

// One level of one segment's tree.
template <class Code>
struct TreeLevel {
    // The nodes are words of `node_size` bytes, at the positions `begin..end` from this address.
    const void* aligned;
    size_t node_size;
    uint32_t begin;
    uint32_t end;
    // Gives a node's rank. Above level 0, a node is its rank already.
    KeyOrder<Code> order;

    __device__ bool holds(uint32_t position) const { return position >= begin && position < end; }
};

struct SegmentExtent {
    size_t begin;
    size_t len;
};

template <class Code>
struct MinTree {
    // A chunk has 2^full_chunk_bits nodes, except that the chunks just below the highest level may
    // have fewer.
    static constexpr unsigned full_chunk_bits = tuning::tree_chunk_bits;
    // A span is the part of a level that a warp reads at once: 2 KiB, a whole number of chunks.
    static constexpr unsigned span_vectors = tuning::tree_loads * warp_lanes;
    static_assert((1u << full_chunk_bits) >= vector_bytes, "a chunk of 1-byte keys must fill a vector");
    static_assert((sizeof(Code) << full_chunk_bits) <= warp_lanes * vector_bytes,
                  "a chunk must fit one load of a warp");

    Segments segments;
    const char* keys;
    size_t key_size;
    KeyOrder<Code> order;
    unsigned highest_level;
    // A node of the highest level stands for 2^highest_shift keys.
    unsigned highest_shift;
    // The nodes above level 0. Each segment's levels lie together, from level 1 up.
    Code* minima;

    // A node of `level` stands for 2^shift keys.
    SHIM_FN unsigned shift(unsigned level) const {
        return level == highest_level ? highest_shift : level * full_chunk_bits;
    }
    // The base-2 logarithm of the number of nodes in a chunk of `level`. `level` is not the highest level.
    SHIM_FN unsigned chunk_bits_in(unsigned level) const { return shift(level + 1) - shift(level); }
    SHIM_FN size_t node_size(unsigned level) const { return level == 0 ? key_size : sizeof(Code); }

    // The number of nodes to reserve for `level`, which is enough for any segment. It is a multiple of 4,
    // which keeps the next level aligned.
    SHIM_FN size_t capacity(unsigned level) const {
        constexpr size_t multiple = vector_bytes / sizeof(uint32_t);
        // A misaligned start adds positions before the first key. It adds the most with 1-byte keys.
        constexpr size_t most_added_positions = Vector<uint8_t>::width;
        const size_t whole_nodes = (segments.longest + most_added_positions) >> shift(level);
        return (whole_nodes / multiple + 1) * multiple;
    }

    // Where `level` begins among one segment's minima.
    SHIM_FN size_t level_offset(unsigned level) const {
        size_t offset = 0;
        for (unsigned below = 1; below < level; ++below) offset += capacity(below);
        return offset;
    }

    SHIM_FN size_t minima_per_segment() const { return level_offset(highest_level + 1); }
    SHIM_FN size_t spans_in(unsigned level) const {
        return divide_up(capacity(level) * node_size(level), span_vectors * vector_bytes);
    }

    __device__ Code* minima_of(size_t segment, unsigned level) const {
        return minima + segment * minima_per_segment() + level_offset(level);
    }

    __device__ SegmentExtent extent_of(size_t segment) const {
        return {segments.begin(segment), segments.length(segment)};
    }

    __device__ TreeLevel<Code> level_of(size_t segment, unsigned level, SegmentExtent extent) const {
        const char* first_key = keys + extent.begin * key_size;
        const uint32_t misaligned_bytes = reinterpret_cast<uintptr_t>(first_key) % vector_bytes;
        const unsigned key_size_bits = __ffs(unsigned(key_size)) - 1;
        const uint32_t begin = misaligned_bytes >> key_size_bits;
        const uint32_t end = begin + uint32_t(extent.len);
        if (level == 0) return {first_key - misaligned_bytes, key_size, begin, end, order};
        const uint32_t last_node = (end - 1) >> shift(level);
        return {minima_of(segment, level), sizeof(Code), 0, last_node + 1, KeyOrder<Code>::of_codes()};
    }

    // A warp reads one span of `level`, whose nodes are of type `W`, and writes its minima to the level
    // above. Every lane of the wave must call it. A span past the end does nothing, and nor does a warp that
    // `is_idle` because it has no segment.
    template <class W>
    __device__ void reduce_span(size_t segment, unsigned level, uint32_t span, bool is_idle) const {
        constexpr unsigned loads = tuning::tree_loads;
        constexpr unsigned width = Vector<W>::width;
        const TreeLevel<Code> below = level_of(segment, level, extent_of(segment));
        const unsigned bits = chunk_bits_in(level);
        const unsigned chunk_lanes = (1u << bits) / width;
        const size_t first_vector = size_t(span) * span_vectors + lane();
        const VectorView<W> nodes = {static_cast<W*>(const_cast<void*>(below.aligned)), below.begin,
                                     is_idle ? 0 : below.end};
        Vector<W> loaded[loads];
        nodes.load(loaded, first_vector, warp_lanes, W(below.order.last_key()));

        // The minimum of each vector, and then of the vectors of each chunk.
        Code least[loads];
#pragma unroll
        for (unsigned k = 0; k < loads; ++k) {
            least[k] = below.order.rank(loaded[k][0]);
#pragma unroll
            for (unsigned j = 1; j < width; ++j) least[k] = lesser(least[k], below.order.rank(loaded[k][j]));
        }
#pragma unroll 1
        for (unsigned distance = 1; distance < chunk_lanes; distance *= 2) {
#pragma unroll
            for (Code& rank : least) rank = lesser(rank, shuffle(rank, lane() ^ distance));
        }

        Code* const above = minima_of(segment, level + 1);
        const bool is_first_lane_of_chunk = (lane() & (chunk_lanes - 1)) == 0;
#pragma unroll
        for (unsigned k = 0; k < loads; ++k) {
            const size_t position = (first_vector + k * warp_lanes) * width;
            if (is_first_lane_of_chunk && position < nodes.end) above[position >> bits] = least[k];
        }
    }
};

// Writes the level above `level`, for every segment. A segment's warps take its spans in turn.
template <class Code, class W>
struct ReduceLevel {
    static constexpr LaunchShape shape = {};
    MinTree<Code> tree;
    unsigned level;
    uint32_t warps_per_segment;

    __device__ void operator()() const {
        constexpr size_t span_nodes = MinTree<Code>::span_vectors * Vector<W>::width;
        const uint32_t warp_in_grid = blockIdx.x * block_warps + warp();
        const bool is_idle = warp_in_grid / warps_per_segment >= tree.segments.count;
        const uint32_t segment = is_idle ? 0 : warp_in_grid / warps_per_segment;
        const uint32_t end = is_idle ? 0 : tree.level_of(segment, level, tree.extent_of(segment)).end;
        uint32_t span = warp_in_grid % warps_per_segment;
#pragma unroll 1
        for (; vendor::any_in_wave(span * span_nodes < end); span += warps_per_segment)
            tree.template reduce_span<W>(segment, level, span, is_idle);
    }
};

}  // namespace rocprim_shim
