// Computes: a stable merge of two sorted arrays, with values of any size. If the arrays are not sorted, each
//   output is still some element of the arrays.
// Method: `SplitArrays` finds where each tile of the output begins in the two arrays, by merge path.
//   `MergeArrays` orders a tile's inputs with a `RankMerger`, and then moves the keys and the values.
// Shared memory and barriers: in `MergeArrays`, those of rank_merger.hpp.
#pragma once

#include "device/core/access.hpp"
#include "device/sort/rank_merger.hpp"

namespace rocprim_shim {

// The keys or the values of a merge. `first` copies an element from the first array to the output, and
// `second` from the second array.
struct MergeColumn {
    CopyElement first;
    CopyElement second;

    // Whether each element is one aligned word.
    __device__ bool has_words() const {
        return first.word_size == first.size && second.word_size == first.size;
    }
};

// The arguments that both kernels share.
template <class Code>
struct ArrayMerge {
    KeyOrder<Code> order;
    bool nans_last;
    uint32_t first_len;
    uint32_t second_len;
    MergeColumn keys;
    MergeColumn values;
    // For each tile, how many elements of the first array come before it: the `merge_path` at its start. One
    // more entry is for the end of the last tile.
    uint32_t* splits;

    SHIM_FN uint32_t len() const { return first_len + second_len; }
    SHIM_FN uint32_t tile_count() const { return (len() + merge_tile - 1) / merge_tile; }

    __device__ Code rank(Code key) const { return order.rank(key, nans_last); }
};

// Fills `splits`, with a thread for each entry.
template <class Code>
struct SplitArrays {
    static constexpr LaunchShape shape = {};

    ArrayMerge<Code> merge;

    __device__ void operator()() const {
        const uint32_t tile = blockIdx.x * block_threads + threadIdx.x;
        if (tile > merge.tile_count()) return;
        with_key_word<Code>(merge.keys.first.size, [&](auto word) {
            const auto* first = static_cast<const decltype(word)*>(merge.keys.first.input);
            const auto* second = static_cast<const decltype(word)*>(merge.keys.second.input);
            const auto is_second_less = [&](uint32_t i, uint32_t j) {
                return merge.rank(second[j]) < merge.rank(first[i]);
            };
            const uint32_t diagonal = lesser(tile * merge_tile, merge.len());
            merge.splits[tile] = merge_path(diagonal, merge.first_len, merge.second_len, is_second_less);
        });
    }
};

// A block for each tile of output.
template <class Code>
struct MergeArrays {
    static constexpr LaunchShape shape = RankMerger<Code>::kernel_shape;

    ArrayMerge<Code> merge;

    __device__ static uint32_t tile_begin() { return blockIdx.x * merge_tile; }

    __device__ void operator()() const {
        __shared__ RankMerger<Code> merger;
        const MergeInputs inputs = find_inputs();
        with_key_word<Code>(merge.keys.first.size, [&](auto word) {
            decltype(word) keys[merge_items];
            load(
                merge.keys, inputs, [](uint32_t number) { return number; }, keys);
#pragma unroll
            for (unsigned k = 0; k < merge_items; ++k) merger.set_rank(striped(k), merge.rank(keys[k]));
        });
        merger.merge(inputs);

        with_key_word<Code>(merge.keys.first.size,
                            [&](auto word) { move_words<decltype(word)>(merge.keys, inputs, merger); });
        if (merge.values.first.size == 0) return;
        if (merge.values.has_words())
            with_word(merge.values.first.size,
                      [&](auto word) { move_words<decltype(word)>(merge.values, inputs, merger); });
        else
            move_opaque_values(inputs, merger);
    }

    // Unsorted arrays can give splits that fall, or that rise by more than a tile. Clamping the tile's share
    // of the first array to `0..=len` then keeps both ranges within their arrays.
    __device__ MergeInputs find_inputs() const {
        const uint32_t len = lesser(merge.len() - tile_begin(), uint32_t(merge_tile));
        const uint32_t split = merge.splits[blockIdx.x];
        const uint32_t first_len = lesser(greater(merge.splits[blockIdx.x + 1], split) - split, len);
        return {split, first_len, tile_begin() - split, len};
    }

    // Sets `loaded[k]` to the input whose number in `inputs` is `number_of(striped(k))`. Items past the
    // tile's end repeat the tile's last item.
    template <class NumberOf, class W>
    __device__ static void load(const MergeColumn& column, const MergeInputs& inputs, NumberOf number_of,
                                W (&loaded)[merge_items]) {
        const W* const first = static_cast<const W*>(column.first.input);
        const W* const second = static_cast<const W*>(column.second.input);
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) {
            const uint32_t number = number_of(lesser(striped(k), inputs.len - 1));
            loaded[k] = (number < inputs.first_len ? first : second)[inputs.position(number)];
        }
    }

    template <class W>
    __device__ static void move_words(const MergeColumn& column, const MergeInputs& inputs,
                                      const RankMerger<Code>& merger) {
        W loaded[merge_items];
        load(
            column, inputs, [&](uint32_t output) { return merger.input_of(output); }, loaded);
        W* const output = static_cast<W*>(column.first.output) + tile_begin();
#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k)
            if (striped(k) < inputs.len) output[striped(k)] = loaded[k];
    }

    // `values.first` and `values.second` cut an element into the same number of parts. The host sees to that.
    __device__ void move_opaque_values(const MergeInputs& inputs, const RankMerger<Code>& merger) const {
        const CopyElement& first = merge.values.first;
        for (size_t i = threadIdx.x; i < first.parts_in(inputs.len); i += block_threads) {
            const auto output = uint32_t(first.element_of(i));
            const uint32_t number = merger.input_of(output);
            if (number < inputs.first_len)
                first.copy_part(tile_begin() + output, inputs.position(number), first.part_of(i));
            else
                merge.values.second.copy_part(tile_begin() + output, inputs.position(number),
                                              first.part_of(i));
        }
    }
};

}  // namespace rocprim_shim
