// Searches that a single thread runs.
//
// `partition_point` and `gallop` take a predicate `is_before(index)` that is true for a prefix of the range
// and false for the rest. They return the index at which the rest begins. With a predicate that is not of
// this form, they still stay within the range.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// A binary search of `low..high`. The sum of the bounds must fit `Index`.
template <class Index, class Test>
__device__ Index partition_point(Index low, Index high, Test is_before) {
    while (low < high) {
        const Index middle = (low + high) / 2;
        if (is_before(middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A galloping search of `from..end`: the step doubles until it passes the answer. The time is logarithmic in
// the distance from `from` to the answer, so a thread can cheaply make a series of searches that
// move forwards.
template <class Test>
__device__ size_t gallop(size_t from, size_t end, Test is_before) {
    size_t low = from;
    size_t high = from;
    for (size_t step = 1; high < end && is_before(high); step *= 2) {
        low = high + 1;
        high += step;
    }
    return partition_point(low, lesser(high, end), is_before);
}

// How many of `len` sorted numbers are below `value`. `numbers(i)` gives number i.
template <class Numbers>
__device__ size_t lower_bound(const Numbers& numbers, size_t len, uint64_t value) {
    return partition_point(size_t(0), len, [&](size_t i) { return numbers(i) < value; });
}

// How many of `len` sorted numbers are at most `value`. `numbers(i)` gives number i.
template <class Numbers>
__device__ size_t upper_bound(const Numbers& numbers, size_t len, uint64_t value) {
    return partition_point(size_t(0), len, [&](size_t i) { return numbers(i) <= value; });
}

// The node of item `index`, which is not 0, when the sorted items `1..count` form a binary search tree.
// `count` is a power of two. Node n has the children 2n and 2n + 1, so the nodes of one level are in
// different banks of shared memory. The more trailing zeros an index has, the higher its item is in the tree.
__device__ inline uint32_t tree_node_of(uint32_t index, uint32_t count) {
    const uint32_t marked = count + index;
    return marked >> bit_length(marked & -marked);
}

}  // namespace rocprim_shim
