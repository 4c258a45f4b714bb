// A source for `SinglePassCompact` that does the commonest selection: it keeps the words whose flag byte is
// not 0.
#pragma once

#include "device/block/single_pass_compact.hpp"
#include "device/block/tuning.hpp"

namespace rocprim_shim {

template <class W>
struct FlaggedWords {
    using Item = W;

    const uint8_t* flags;
    const W* input;
    W* output;

    __device__ void prefetch(size_t index) const {
        vendor::prefetch(flags + index);
        vendor::prefetch(input + index);
    }

    __device__ bool load(size_t index, W& word) const {
        word = input[index];
        return flags[index] != 0;
    }

    __device__ void store(uint32_t position, W word) const { output[position] = word; }
};

template <class W>
using CompactFlaggedWords = SinglePassCompact<FlaggedWords<W>, tuning::flagged_rounds(sizeof(W))>;

}  // namespace rocprim_shim
