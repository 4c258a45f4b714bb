// Computes: the leaves into which the short parts of a bucket are joined.
// Method: parts are joined greedily, from the left, into leaves that are as long as they can be. Thread d has
//   the part of digit d. The thread finds by binary search where a leaf that started with its part would end.
//   A part that cannot join the part before it must start a leaf. The thread of each such part follows those
//   ends up to the next such part, and marks the parts at which a leaf does start. With leaves of up to 10
//   keys:
//
//       part's length   4   5   3   20   6   6
//       leaves          [9    ] [3] long [6] [6]
//
// Shared memory: for each digit, where its part ends, where a leaf that starts with the part would end, and
//   whether a leaf does start there.
// Barriers: after each of those three is written.
#pragma once

#include "device/core/search.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

// The leaf that starts with this thread's part, or an empty piece if none does. Every thread of the block
// must call it.
__device__ inline Piece leaf_that_starts_with(const Piece& part, uint32_t longest_leaf) {
    __shared__ uint32_t part_ends[digit_count];
    __shared__ uint32_t end_fragments[digit_count];
    __shared__ uint32_t next_starts[digit_count];
    __shared__ bool starts_leaf[digit_count];
    const uint32_t digit = threadIdx.x;
    part_ends[digit] = part.begin + part.len;
    end_fragments[digit] = part.end_fragment;
    starts_leaf[digit] = false;
    __syncthreads();
    const auto fits = [&](uint32_t other) { return part_ends[other] - part.begin <= longest_leaf; };
    const uint32_t end_digit = partition_point(digit, digit_count, fits);
    next_starts[digit] = greater(end_digit, digit + 1);
    __syncthreads();
    const auto must_start = [&](uint32_t other) { return other == 0 || next_starts[other - 1] == other; };
    if (must_start(digit)) {
        uint32_t start = digit;
        do {
            starts_leaf[start] = true;
            start = next_starts[start];
        } while (start < digit_count && !must_start(start));
    }
    __syncthreads();
    if (!starts_leaf[digit] || end_digit == digit) return {};
    return {part.begin, part_ends[end_digit - 1] - part.begin, part.first_fragment,
            end_fragments[end_digit - 1]};
}

}  // namespace rocprim_shim::distribution
