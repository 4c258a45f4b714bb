// One pass of merges over the long segments: pairs of sorted runs become runs of twice the length. Each
// segment takes only the passes that it needs.
#pragma once
#include "launch.hpp"
#include "plan.hpp"
#include "ranks.hpp"
#include "sort_column.hpp"

namespace rocprim_shim::kernels {

constexpr unsigned merge_items = 8, merge_tile = merge_items * block_threads;
constexpr unsigned merge_tiles_in_piece = tile_len / merge_tile;

// How many of the first `taken` outputs of a stable merge come from its first input.
template <class First, class Second>
__device__ uint32_t merge_split(uint32_t taken, First first, uint32_t first_len, Second second,
                                uint32_t second_len) {
    uint32_t low = taken > second_len ? taken - second_len : 0, high = lesser(taken, first_len);
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (second(taken - 1 - middle) < first(middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

template <class Code>
struct MergePass {
    Plan plan;
    Ranks<Code> ranks;
    Column keys, values;
    unsigned pass;
    // For each tile of output, the merge_split at its start.
    uint32_t* splits;

    // The two runs that a tile of output comes from.
    struct Runs {
        uint32_t begin, first_len, second_len;
        // The outputs before the tile.
        uint32_t taken;
        unsigned passes_left;
        __device__ uint32_t len() const { return first_len + second_len; }
    };

    __device__ Runs runs_of(uint32_t tile) const {
        const Piece piece = plan.piece(tile / merge_tiles_in_piece);
        const uint32_t run = tile_len << pass, start = piece.offset & ~(2 * run - 1);
        const uint32_t first_len = lesser(piece.len - start, run);
        return {piece.begin + start, first_len, lesser(piece.len - start - first_len, run),
                piece.offset - start + tile % merge_tiles_in_piece * merge_tile, piece.merges() - pass};
    }
};

template <class Code>
struct FindSplits {
    MergePass<Code> merge;
    uint32_t tiles;

    __device__ void operator()() const {
        const uint32_t tile = blockIdx.x * block_threads + threadIdx.x;
        if (tile >= tiles) return;
        const auto runs = merge.runs_of(tile);
        if (runs.taken >= runs.len()) return;
        with_key_word<Code>(merge.keys.size, [&](auto word) {
            const auto* keys = merge.keys.template before<decltype(word)>(runs.passes_left) + runs.begin;
            merge.splits[tile] = merge_split(
                runs.taken, [&](uint32_t i) { return merge.ranks(keys[i]); }, runs.first_len,
                [&](uint32_t i) { return merge.ranks(keys[runs.first_len + i]); }, runs.second_len);
        });
    }
};

template <class Code>
struct MergeTiles : Shape<(sizeof(Code) == 4 ? 6 : 4)> {
    MergePass<Code> merge;

    // A tile's inputs, numbered as if the second lay right after the first.
    struct Inputs {
        uint32_t first, first_len, second, len;
        __device__ uint32_t position(uint32_t i) const {
            return i + (i < first_len ? first : second - first_len);
        }
    };

    __device__ static unsigned striped(unsigned k) { return k * block_threads + threadIdx.x; }

    // Replaces the ranks in `shared` by the input that each output is.
    __device__ static void find_order(const Inputs& in, Code* shared) {
        const auto rank = [&](uint32_t i) { return shared[spread(i)]; };
        const uint32_t taken = lesser(threadIdx.x * merge_items, in.len);
        uint32_t a = merge_split(
            taken, rank, in.first_len, [&](uint32_t i) { return rank(in.first_len + i); },
            in.len - in.first_len);
        uint32_t b = in.first_len + taken - a, from[merge_items];
        Code rank_a = rank(a), rank_b = rank(b);
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) {
            const bool second = b < in.len && (a >= in.first_len || rank_b < rank_a);
            from[k] = second ? b : a;
            a += !second, b += second;
            const Code next = rank(from[k] + 1);
            rank_a = second ? rank_a : next, rank_b = second ? next : rank_b;
        }
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) shared[spread(threadIdx.x * merge_items) + k] = from[k];
        __syncthreads();
    }

    __device__ void operator()() const {
        // A thread looks a little past the end of its inputs.
        __shared__ Code shared[spread(merge_tile + merge_items + 1) + 1];
        const auto runs = merge.runs_of(blockIdx.x);
        if (runs.taken >= runs.len()) return;
        const uint32_t len = lesser(runs.len() - runs.taken, uint32_t(merge_tile));
        const uint32_t split = merge.splits[blockIdx.x];
        const uint32_t next = runs.taken + len == runs.len() ? runs.first_len : merge.splits[blockIdx.x + 1];
        const Inputs in = {runs.begin + split, next - split, runs.begin + runs.first_len + runs.taken - split,
                           len};

        with_key_word<Code>(merge.keys.size, [&](auto word) {
            const auto* keys = merge.keys.template before<decltype(word)>(runs.passes_left);
            Code bits[merge_items];
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k)
                bits[k] = keys[in.position(lesser(striped(k), len - 1))];
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k) shared[spread(striped(k))] = merge.ranks(bits[k]);
        });
        __syncthreads();
        find_order(in, shared);

        uint32_t from[merge_items];
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k)
            from[k] = in.position(uint32_t(shared[spread(lesser(striped(k), len - 1))]));
        const auto move = [&](const Column& column, auto word) {
            using W = decltype(word);
            W data[merge_items];
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k) data[k] = column.before<W>(runs.passes_left)[from[k]];
            W* output = column.before<W>(runs.passes_left - 1) + runs.begin + runs.taken;
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k)
                if (striped(k) < len) output[striped(k)] = data[k];
        };
        with_key_word<Code>(merge.keys.size, [&](auto word) { move(merge.keys, word); });
        if (merge.values.size == 4) move(merge.values, uint32_t{});
        if (merge.values.size == 8) move(merge.values, uint64_t{});
    }
};

}  // namespace rocprim_shim::kernels
