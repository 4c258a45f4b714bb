// The tuning constants of selection. core/tuning.hpp explains their terms.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// The most blocks for each unit in the grid of `WriteRunLengths`, which has a grid-stride loop. This many
// fill a GPU.
constexpr size_t run_lengths_blocks_per_unit = 16;

}  // namespace rocprim_shim::tuning
