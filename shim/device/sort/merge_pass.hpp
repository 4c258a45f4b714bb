// Computes: one pass of a merge sort over the long segments. A run is a sorted range of a segment. Pairs of
//   runs become runs of twice the length, in the other half of the double buffer. Each segment takes only the
//   passes that it needs.
// Method: `PartitionMerges` finds where each tile of the output begins in its two runs, by merge path.
//   `MergeTiles` orders a tile's inputs with a `RankMerger`, and then moves the keys and the values.
// Shared memory and barriers: in `MergeTiles`, those of rank_merger.hpp.
#pragma once
#include "device/block/segment_plan.hpp"
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/sort/column.hpp"
#include "device/sort/rank_merger.hpp"

namespace rocprim_shim {

// An entry of the segment plan covers one tile of `TileSort`, which is several of the merge's tiles.
constexpr unsigned merge_tiles_per_entry = sort_tile / merge_tile;
static_assert(sort_tile % merge_tile == 0);

// The two runs that a tile of output comes from. The second run follows the first, and may be empty.
struct RunPair {
    uint32_t begin;
    uint32_t first_len;
    uint32_t second_len;
    // The number of this pair's outputs that come before the tile.
    uint32_t diagonal;
    // The passes that the segment still needs, including this pass.
    unsigned passes_left;

    __device__ uint32_t len() const { return first_len + second_len; }
    // A segment's last entry in the plan may be too short to reach all of its merge tiles.
    __device__ bool tile_is_empty() const { return diagonal >= len(); }
};

template <class Code>
struct MergePass {
    SegmentPlan plan;
    KeyOrder<Code> order;
    Column keys;
    Column values;
    // Passes count from 0. The runs that pass 0 merges are single tiles of `TileSort`.
    unsigned pass;
    // For each tile of output, the `merge_path` at its start.
    uint32_t* splits;

    __device__ RunPair runs_of(uint32_t tile) const {
        const LongSegmentTile entry = plan.long_tile(tile / merge_tiles_per_entry);
        const uint32_t run_len = sort_tile << pass;
        const uint32_t pair_offset = entry.offset & ~(2 * run_len - 1);
        const uint32_t remaining = entry.segment_len - pair_offset;
        const uint32_t first_len = lesser(remaining, run_len);
        const uint32_t second_len = lesser(remaining - first_len, run_len);
        const uint32_t tile_offset = entry.offset + (tile % merge_tiles_per_entry) * merge_tile;
        return {entry.segment_begin + pair_offset, first_len, second_len, tile_offset - pair_offset,
                entry.merge_passes() - pass};
    }
};

// Fills `splits`, with a thread for each tile of output.
template <class Code>
struct PartitionMerges {
    static constexpr LaunchShape shape = {};
    MergePass<Code> merge;
    uint32_t tile_count;

    __device__ void operator()() const {
        const uint32_t tile = blockIdx.x * block_threads + threadIdx.x;
        if (tile >= tile_count) return;
        const RunPair runs = merge.runs_of(tile);
        if (runs.tile_is_empty()) return;
        const Column& column = merge.keys;
        with_key_word<Code>(column.size, [&](auto word) {
            const auto* keys = column.buffer_before<decltype(word)>(runs.passes_left) + runs.begin;
            const auto is_second_less = [&](uint32_t i, uint32_t j) {
                return merge.order.rank(keys[runs.first_len + j]) < merge.order.rank(keys[i]);
            };
            merge.splits[tile] = merge_path(runs.diagonal, runs.first_len, runs.second_len, is_second_less);
        });
    }
};

// A block for each tile of output.
template <class Code, class Values>
struct MergeTiles {
    static constexpr LaunchShape shape = RankMerger<Code>::kernel_shape;

    MergePass<Code> merge;
    Values opaque_values;

    __device__ void operator()() const {
        __shared__ RankMerger<Code> merger;
        const RunPair runs = merge.runs_of(blockIdx.x);
        if (runs.tile_is_empty()) return;
        const MergeInputs inputs = inputs_of(runs);
        load_ranks(runs, inputs, merger);
        merger.merge(inputs);

        uint32_t sources[merge_items];
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) {
            const uint32_t output = lesser(striped(k), inputs.len - 1);
            sources[k] = inputs.position(merger.input_of(output));
        }
        with_key_word<Code>(merge.keys.size,
                            [&](auto word) { move<decltype(word)>(merge.keys, runs, sources, inputs.len); });
        if constexpr (is_same<Values, OpaqueValues>) {
            opaque_values.move(runs.passes_left - 1, inputs.len,
                               [&](uint32_t output, uint32_t& to, uint32_t& from) {
                                   to = runs.begin + runs.diagonal + output;
                                   from = inputs.position(merger.input_of(output));
                                   return true;
                               });
        } else {
            with_value_word(merge.values, [&](auto word) {
                move<decltype(word)>(merge.values, runs, sources, inputs.len);
            });
        }
    }

    __device__ MergeInputs inputs_of(const RunPair& runs) const {
        const uint32_t len = lesser(runs.len() - runs.diagonal, uint32_t(merge_tile));
        const bool is_last_tile = runs.diagonal + len == runs.len();
        const uint32_t split = merge.splits[blockIdx.x];
        const uint32_t next_split = is_last_tile ? runs.first_len : merge.splits[blockIdx.x + 1];
        const uint32_t taken_from_second = runs.diagonal - split;
        return {runs.begin + split, next_split - split, runs.begin + runs.first_len + taken_from_second, len};
    }

    __device__ void load_ranks(const RunPair& runs, const MergeInputs& inputs,
                               RankMerger<Code>& merger) const {
        const Column& column = merge.keys;
        with_key_word<Code>(column.size, [&](auto word) {
            const auto* keys = column.buffer_before<decltype(word)>(runs.passes_left);
            Code loaded[merge_items];
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k)
                loaded[k] = keys[inputs.position(lesser(striped(k), inputs.len - 1))];
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k)
                merger.set_rank(striped(k), merge.order.rank(loaded[k]));
        });
    }

    template <class W>
    __device__ static void move(const Column& column, const RunPair& runs,
                                const uint32_t (&sources)[merge_items], uint32_t len) {
        const W* input = column.buffer_before<W>(runs.passes_left);
        W loaded[merge_items];
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) loaded[k] = input[sources[k]];
        W* output = column.buffer_before<W>(runs.passes_left - 1) + runs.begin + runs.diagonal;
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k)
            if (striped(k) < len) output[striped(k)] = loaded[k];
    }
};

}  // namespace rocprim_shim
