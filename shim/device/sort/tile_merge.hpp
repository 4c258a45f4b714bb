// Computes: one pass of a merge sort over the long segments. Pairs of sorted runs become runs of twice the
//   length, in the other buffer. Each segment takes only the passes that it needs.
// Method: merge path (Green, McColl and Bader, 2012). `PartitionMerges` finds where each tile of the output
//   begins in its two runs. `MergeTiles` loads the ranks of a tile's inputs, and each thread finds where its
//   own outputs begin among those and merges them serially. The keys and values then follow that order.
// Shared memory: in `MergeTiles`, a rank for each input, which is then replaced by the order.
// Barriers: after the ranks are written, after they have been read, and after the order is written.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/sort/column.hpp"
#include "device/sort/plan.hpp"

namespace rocprim_shim {

constexpr unsigned merge_items = tuning::merge_items;
constexpr unsigned merge_tile = merge_items * block_threads;
constexpr unsigned merge_tiles_per_entry = sort_tile / merge_tile;
static_assert(sort_tile % merge_tile == 0);

// How many of the first `diagonal` outputs of a stable merge come from its first input. `first(i)` and
// `second(i)` give the inputs' ranks.
template <class First, class Second>
__device__ uint32_t merge_path(uint32_t diagonal, First first, uint32_t first_len, Second second,
                               uint32_t second_len) {
    const uint32_t fewest = diagonal > second_len ? diagonal - second_len : 0;
    const uint32_t most = lesser(diagonal, first_len);
    return partition_point(fewest, most, [&](uint32_t i) { return first(i) <= second(diagonal - 1 - i); });
}

// The two runs that a tile of output comes from. The second follows the first, and may be empty.
struct RunPair {
    uint32_t begin;
    uint32_t first_len;
    uint32_t second_len;
    // The outputs of this merge that come before the tile.
    uint32_t diagonal;
    // Of the segment, with this one.
    unsigned passes_left;

    __device__ uint32_t len() const { return first_len + second_len; }
    // The last entry of a segment may not fill its tiles.
    __device__ bool tile_is_empty() const { return diagonal >= len(); }
};

template <class Code>
struct MergePass {
    SegmentPlan plan;
    KeyOrder<Code> order;
    Column keys;
    Column values;
    // From 0, whose runs are single tiles of `TileSort`.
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

// A thread for each tile of output.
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
            const auto first = [&](uint32_t i) { return merge.order.rank(keys[i]); };
            const auto second = [&](uint32_t i) { return merge.order.rank(keys[runs.first_len + i]); };
            merge.splits[tile] = merge_path(runs.diagonal, first, runs.first_len, second, runs.second_len);
        });
    }
};

// The elements that one tile of output is merged from: a range of each run. They are numbered as if the
// second range came right after the first.
struct MergeInputs {
    uint32_t first_begin;
    uint32_t first_len;
    uint32_t second_begin;
    // Of both.
    uint32_t len;

    __device__ uint32_t position(uint32_t number) const {
        return number + (number < first_len ? first_begin : second_begin - first_len);
    }
};

// A block for each tile of output.
template <class Code, class Values>
struct MergeTiles {
    static constexpr LaunchShape shape = {block_threads, sizeof(Code) == 4
                                                             ? tuning::merge_resident_blocks_32
                                                             : tuning::merge_resident_blocks_64};
    MergePass<Code> merge;
    Values opaque_values;

    // A thread with too few inputs still takes all its steps, and each step reads one rank ahead.
    static constexpr unsigned last_rank_read = merge_tile + merge_items + 1;

    __device__ void operator()() const {
        __shared__ Code shared[padded(last_rank_read) + 1];
        const RunPair runs = merge.runs_of(blockIdx.x);
        if (runs.tile_is_empty()) return;
        const MergeInputs inputs = inputs_of(runs);
        load_ranks(runs, inputs, shared);
        __syncthreads();
        replace_ranks_by_order(inputs, shared);

        uint32_t sources[merge_items];
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) {
            const uint32_t output = lesser(striped(k), inputs.len - 1);
            sources[k] = inputs.position(uint32_t(shared[padded(output)]));
        }
        with_key_word<Code>(merge.keys.size,
                            [&](auto word) { move<decltype(word)>(merge.keys, runs, sources, inputs.len); });
        if constexpr (is_same<Values, OpaqueValues>) {
            opaque_values.move(runs.passes_left - 1, inputs.len,
                               [&](uint32_t output, uint32_t& to, uint32_t& from) {
                                   to = runs.begin + runs.diagonal + output;
                                   from = inputs.position(uint32_t(shared[padded(output)]));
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

    __device__ void load_ranks(const RunPair& runs, const MergeInputs& inputs, Code* shared) const {
        const Column& column = merge.keys;
        with_key_word<Code>(column.size, [&](auto word) {
            const auto* keys = column.buffer_before<decltype(word)>(runs.passes_left);
            Code loaded[merge_items];
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k)
                loaded[k] = keys[inputs.position(lesser(striped(k), inputs.len - 1))];
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k)
                shared[padded(striped(k))] = merge.order.rank(loaded[k]);
        });
    }

    // Leaves, for each output, the number of its input.
    __device__ static void replace_ranks_by_order(const MergeInputs& inputs, Code* shared) {
        const auto rank = [&](uint32_t number) { return shared[padded(number)]; };
        const auto rank_in_second = [&](uint32_t i) { return rank(inputs.first_len + i); };
        const uint32_t diagonal = lesser(threadIdx.x * merge_items, inputs.len);
        const uint32_t second_len = inputs.len - inputs.first_len;

        // The numbers of the next input from each range, and their ranks.
        uint32_t first = merge_path(diagonal, rank, inputs.first_len, rank_in_second, second_len);
        uint32_t second = inputs.first_len + diagonal - first;
        Code first_rank = rank(first);
        Code second_rank = rank(second);
        uint32_t order[merge_items];
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) {
            const bool takes_second =
                second < inputs.len && (first >= inputs.first_len || second_rank < first_rank);
            order[k] = takes_second ? second : first;
            first += !takes_second;
            second += takes_second;
            const Code next_rank = rank(order[k] + 1);
            first_rank = takes_second ? first_rank : next_rank;
            second_rank = takes_second ? next_rank : second_rank;
        }
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) shared[padded(threadIdx.x * merge_items) + k] = order[k];
        __syncthreads();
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
