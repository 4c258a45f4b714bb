// Computes: the order of one tile of a merge, from the ranks of the tile's inputs.
// Method: block/merge_path.hpp, in shared memory. Each thread merges its blocked outputs.
// Shared memory: a `RankMerger`. It first holds the rank of each input, and then, for each output, the number
//   of the input that goes there.
// Barriers: after the ranks are written, after they have been read, and after the order is written.
#pragma once

#include "device/block/collectives.hpp"
#include "device/block/merge_path.hpp"
#include "device/core/kernel.hpp"
#include "device/sort/tuning.hpp"

namespace rocprim_shim {

constexpr unsigned merge_items = tuning::merge_items;
constexpr unsigned merge_tile = merge_items * block_threads;

// The elements that one tile of output is merged from: a range of each sorted input. The elements are
// numbered as if the second range came right after the first.
struct MergeInputs {
    uint32_t first_begin;
    uint32_t first_len;
    uint32_t second_begin;
    // The length of both ranges together.
    uint32_t len;

    // The position in global memory of the element with this number.
    __device__ uint32_t position(uint32_t number) const {
        return number + (number < first_len ? first_begin : second_begin - first_len);
    }
};

template <class Code>
struct RankMerger {
    static constexpr LaunchShape kernel_shape = {block_threads, sizeof(Code) == 4
                                                                    ? tuning::merge_resident_blocks_32
                                                                    : tuning::merge_resident_blocks_64};

    // A thread with too few inputs still takes all its steps, and each step reads one rank ahead.
    static constexpr unsigned last_rank_read = merge_tile + merge_items + 1;

    Code words[padded(last_rank_read) + 1];

    // Call it for each input, before `merge`.
    __device__ void set_rank(uint32_t number, Code rank) { words[padded(number)] = rank; }

    // Every thread of the block must call it.
    __device__ void merge(const MergeInputs& inputs) {
        __syncthreads();
        const auto rank = [&](uint32_t number) { return words[padded(number)]; };
        const auto is_second_less = [&](uint32_t i, uint32_t j) {
            return rank(inputs.first_len + j) < rank(i);
        };
        const uint32_t diagonal = lesser(threadIdx.x * merge_items, inputs.len);
        const uint32_t first =
            merge_path(diagonal, inputs.first_len, inputs.len - inputs.first_len, is_second_less);
        const uint32_t second = inputs.first_len + diagonal - first;

        SerialMerge<Code> serial = {first, inputs.first_len, second, inputs.len, rank(first), rank(second)};
        uint32_t order[merge_items];
#pragma unroll
        for (uint32_t& number : order)
            number = serial.advance(serial.takes_second(serial.second_item < serial.first_item), rank);
        __syncthreads();

#pragma unroll
        for (unsigned k = 0; k < merge_items; ++k) words[padded(threadIdx.x * merge_items) + k] = order[k];
        __syncthreads();
    }

    // The number of the input that goes to this output. It is valid only after `merge`.
    __device__ uint32_t input_of(uint32_t output) const { return uint32_t(words[padded(output)]); }
};

}  // namespace rocprim_shim
