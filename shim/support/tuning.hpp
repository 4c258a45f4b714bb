// Where ROCPRIM_SHIM_AUTO leaves the vendor's radix sort. Each vendor's thresholds.hpp has the values.
#pragma once
#include <cstddef>
#include <cstdint>

namespace rocprim_shim {

constexpr size_t never = SIZE_MAX;

struct Thresholds {
    // Whole arrays, by length.
    size_t network_up_to;
    size_t merge_up_to[4];  // for keys of 1, 2, 4 and 8 bytes
    size_t counting_from;
    size_t unused_bits_from;
    size_t prefix_from;

    // Rows of this length are sorted one by one.
    size_t row_by_row_from;
    // The network takes at most this many segments, and only from this mean length.
    size_t network_segments_up_to;
    size_t network_mean_from;
    // The vendor gives each segment a block. Segments whose sum is this many times the longest keep it busy.
    size_t blocks_that_fill;

    // Top-k selects, rather than sorts, from this segment length.
    size_t select_from;
};

}  // namespace rocprim_shim
