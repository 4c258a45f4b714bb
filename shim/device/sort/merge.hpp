// Computes: a stable merge of two sorted inputs, with values of any size.
// Method: the elements are numbered through the first input, and on through the second. The vendor merges the
//   ranks with those numbers, and `Map` then moves each element. Where the vendor's merge is unsound,
//   `ForEach` element finds its output by a binary search of the other input.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/core/search.hpp"

namespace rocprim_shim {

struct MergeInput {
    LoadRank ranks;
    size_t len;
    CopyElement copy_key;
    CopyElement copy_value;

    // The thread with the first part of the value copies the key too.
    __device__ void copy(size_t to, size_t from, size_t part) const {
        if (part == 0) copy_key(to, from);
        copy_value.copy_part(to, from, part);
    }
};

// The two inputs, whose values have the same parts.
struct MergeInputPair {
    MergeInput first;
    MergeInput second;

    SHIM_FN const CopyElement& values() const { return first.copy_value; }
};

// For `Map`, over the parts of the output's values.
struct LoadMergedNumber {
    const uint32_t* numbers;
    unsigned part_bits;

    __device__ uint32_t operator()(size_t i) const { return numbers[i >> part_bits]; }
};

struct MoveMerged : MergeInputPair {
    __device__ void operator()(size_t i, uint32_t number) const {
        const size_t to = values().element_of(i);
        const size_t part = values().part_of(i);
        if (number < first.len)
            first.copy(to, number, part);
        else
            second.copy(to, number - first.len, part);
    }
};

// For `ForEach` part of the inputs' values. An element goes after those before it in its own input, and those
// of the other that sort before it.
struct MergeBySearch : MergeInputPair {
    __device__ void operator()(size_t i) const {
        const size_t number = values().element_of(i);
        const size_t part = values().part_of(i);
        if (number < first.len) {
            first.copy(number + lower_bound(second.ranks, second.len, first.ranks(number)), number, part);
        } else {
            const size_t from = number - first.len;
            second.copy(from + upper_bound(first.ranks, first.len, second.ranks(from)), from, part);
        }
    }
};

}  // namespace rocprim_shim
