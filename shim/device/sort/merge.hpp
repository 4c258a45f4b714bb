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

    __device__ void copy(size_t to, size_t from) const {
        copy_key(to, from);
        copy_value(to, from);
    }
};

struct MoveMerged {
    MergeInput first;
    MergeInput second;

    __device__ void operator()(size_t to, size_t number) const {
        if (number < first.len)
            first.copy(to, number);
        else
            second.copy(to, number - first.len);
    }
};

// An element goes after those before it in its own input, and those of the other that sort before it.
struct MergeBySearch {
    MergeInput first;
    MergeInput second;

    __device__ void operator()(size_t number) const {
        if (number < first.len) {
            first.copy(number + lower_bound(second.ranks, second.len, first.ranks(number)), number);
        } else {
            const size_t i = number - first.len;
            second.copy(i + upper_bound(first.ranks, first.len, second.ranks(i)), i);
        }
    }
};

}  // namespace rocprim_shim
