// The tuning constants of gather, scatter and transposition. core/tuning.hpp explains their terms.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// ---- Gather and scatter.

// A gather that reads wide elements more than once works in slabs: it moves this many 16-byte vectors of
// every element before it moves the next vectors. A slab of 8192 elements is then 8 MiB, which stays in
// the cache.
constexpr unsigned gather_slab_vectors = 64;
// The slots of a scatter's hash table for each index. A table that is at most half full has short
// probe sequences.
constexpr size_t scatter_slots_per_index = 2;

// ---- Transposition.

// The side of a tile, which gives a warp one row.
constexpr unsigned transpose_side = 32;
// The side of the large tile, which has more loads in flight. A dense matrix takes the large tile if both its
// sides are at least `transpose_large_from`.
constexpr unsigned transpose_large_side = 64;
constexpr size_t transpose_large_from = 256;
// The rows of its tile that a block of the dense kernel moves at once.
constexpr unsigned transpose_dense_rows = 8;
// The occupancy that the dense kernel is compiled for, in threads for each unit.
constexpr unsigned transpose_resident_threads = 1536;
// A matrix with a shorter side or fewer elements than these would leave three quarters of a tile empty. It is
// copied line by line instead.
constexpr size_t transpose_tiled_min_side = transpose_side / 4;
constexpr size_t transpose_tiled_min_elements = transpose_side * transpose_side / 4;
// The loads that a thread has in flight as it copies a line.
constexpr unsigned transpose_line_loads = 4;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// The widest element for which a transposition has a large tile.
constexpr unsigned transpose_large_element = by_architecture(4, 4, 8, 8);

}  // namespace rocprim_shim::tuning
