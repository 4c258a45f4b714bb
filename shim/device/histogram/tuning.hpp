// The tuning constants of histograms. core/tuning.hpp explains their terms.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// The bins of a block's private histogram in shared memory. Their counts take 32 KiB.
constexpr size_t histogram_shared_bins = 8192;
// The samples that a thread has in flight.
constexpr unsigned histogram_items = 8;
// More bins are cut into ranges of `histogram_shared_bins`, and the samples are read once for each range. Up
// to this many ranges, that is quicker than atomics to global memory.
constexpr size_t histogram_max_ranges = 5;
// With yet more bins, a block keeps a cache of bins. A bin keeps its slot in the cache if it had at least
// `histogram_busy_count` samples in the last `histogram_tiles_per_sweep` tiles.
constexpr uint32_t histogram_busy_count = 2;
constexpr unsigned histogram_tiles_per_sweep = 4;
// The most blocks for each unit in a grid-stride loop over the samples. This many fill a GPU.
constexpr size_t histogram_blocks_per_unit = 8;
// The same for the loop over the edges. They are fewer, since each warp that counts reads a word for each.
constexpr size_t histogram_edge_blocks_per_unit = 2;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// The bins that a histogram's block caches. One large cache misses less than several small ones.
constexpr unsigned histogram_cached_bins = by_architecture(4096, 4096, 8192, 8192);

}  // namespace rocprim_shim::tuning
