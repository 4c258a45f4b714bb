// The tuning constants of the kernels that make segments. core/tuning.hpp explains units.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// The cap on the grid of `ImportOffsets`, which loops over its input.
constexpr size_t import_blocks_per_unit = 8;
// The segments that a thread of `BinSegments` takes. A block makes one global atomic for each bin, however
// many segments it has.
constexpr unsigned bin_items = 8;
// Segments of up to 2^3 elements share memory sectors with their neighbours. If neighbours were in different
// bins, each bin's blocks would read and write those sectors again. So segments below the mean length move up
// to the bin of the mean length, but to no bin higher than this.
constexpr unsigned highest_joined_bin = 3;

}  // namespace rocprim_shim::tuning
