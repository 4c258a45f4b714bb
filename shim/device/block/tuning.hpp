// The tuning constants of the building blocks. core/tuning.hpp defines the terms in their names.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// ---- Block operations.

// With up to this many waves, each thread of `block_reduce` combines the waves' totals serially. With more
// waves, the totals are combined by shuffles.
constexpr unsigned waves_reduced_in_turn = 10;

// ---- Checks and fills.

// The most blocks per unit in the grid-stride loops of `FindFirst` and `CopyFromIndex`. This many fill a GPU.
constexpr size_t find_blocks_per_unit = 32;
// The 16-byte vectors of keys that a thread has in flight in a check of their order.
constexpr unsigned order_check_vectors = 4;
// How many bytes of a fill's value one launch of `WriteBytes` writes. The kernel's loop is unrolled, so a
// small number keeps its code short.
constexpr size_t fill_bytes_per_launch = 64;

// ---- Scans and reductions.

// A thread's items in a tile of the chunked scan. An odd count keeps them free of bank conflicts in
// shared memory.
constexpr unsigned scan_items = 11;
// One block scans this many tiles in less time than a second launch takes.
constexpr unsigned scan_tiles_for_one_block = 2;
// The most chunks in a chunked scan or reduction. This is about four times the blocks that the largest GPUs
// hold at once, so that little of the GPU is idle while the last blocks finish. A block may read the tail of
// every earlier chunk, so more chunks would cost more.
constexpr size_t fold_max_chunks = 4096;
// The loads that each thread of a reduction has in flight.
constexpr unsigned fold_loads = 8;
// If the operator does not commute, a thread's loads in flight total at most this many bytes. The code for
// more bytes is slow to compile.
constexpr size_t fold_in_order_bytes = 64;
// The target occupancy of the kernels that use a look-back: the single-pass scans and compaction.
constexpr unsigned single_pass_resident_blocks = 4;
// A single-pass kernel prefetches ahead by the size of the L2 cache divided by this number, which is 6 MiB on
// an H100. On that GPU, distances of 4 to 8 MiB give 0.9 of a copy's speed. No prefetching gives 0.78, and 16
// MiB give 0.67.
constexpr size_t single_pass_caches_per_prefetch = 8;
// The tiles in a group of the look-back.
constexpr unsigned look_back_group_tiles = 8;
// A look-back folds the published values in batches of this many 32-bit words. A batch's shuffles are in
// flight together.
constexpr unsigned look_back_batch_words = 16;
// A look-back prefetches the states that are this many groups ahead. That distance is about as many tiles as
// the largest GPUs hold at once.
constexpr unsigned look_back_prefetch_groups = 64;

// ---- Selection.

// When there are few tiles of wide elements, `Compact` gives each tile several blocks, until there are about
// this many blocks per unit. This many fill a GPU.
constexpr size_t compact_blocks_per_unit = 16;
// The keys of runs that a thread of `Compact` loads at once.
constexpr unsigned compact_key_loads = 8;
// The unroll factor of `FillBitmap` in its first and last tiles, which have longer code for each item.
constexpr unsigned bitmap_edge_loads = 4;

// ---- Single-pass compaction.

// The most items that a thread of `SinglePassCompact` holds, which follows from the size of its registers.
// With 4-byte items, a tile is then as long as a tile of the single-pass scan. On an H100, half as many items
// take 1.2 times as long.
constexpr unsigned compact_rounds = 32;
// The same for a selection by flags, where each flag takes a register until its load has arrived. On an H100,
// 32 rounds of 4-byte words take 1.3 times as long as 24.
constexpr unsigned flagged_rounds(size_t word_bytes) { return word_bytes <= 4 ? 24 : 16; }

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// The block size of the kernels that give one block a whole segment (top-k) or a cache of bins (histogram).
constexpr unsigned large_block_threads = by_architecture(512, 1024, 1024, 1024);
// How many groups' states a look-back reads at once. The window should span the tiles that finish
// during one read.
constexpr unsigned look_back_window = by_architecture(32, 32, 32, 16);

}  // namespace rocprim_shim::tuning
