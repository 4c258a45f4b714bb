// Where ROCPRIM_SHIM_METHOD_AUTO leaves the vendor's radix sort. Each vendor's thresholds.hpp has the values.
#pragma once
#include <cstddef>
#include <cstdint>

namespace rocprim_shim {

constexpr size_t never = SIZE_MAX;

struct Thresholds {
    // Whole arrays, by length.
    // For keys of 1, 2, 4 and 8 bytes. Below it the radix sort takes one block, and above it few enough
    // passes.
    struct {
        size_t above, up_to;
    } merge[4];
    size_t counting_from;
    size_t unused_bits_from;
    size_t prefix_from;

    // Rows of this length are sorted one by one.
    size_t row_by_row_from;
    // The network takes segments that would not keep the vendor's sort busy, if the longest is above this.
    size_t network_above;
    // Whether it takes the others too, where it needs no more passes.
    bool network_always;
    // The vendor gives each segment a block. Segments whose sum is this many times the longest keep it busy.
    size_t blocks_that_fill;

    // Top-k selects, rather than sorts, from this segment length.
    size_t select_from;
    // With a k too large for shared memory, it does so only from this many keys in all.
    size_t narrow_from;
};

}  // namespace rocprim_shim
