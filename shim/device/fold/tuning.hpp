// The tuning constants of scans and reductions. core/tuning.hpp explains their terms.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// A thread's 4-byte items in a tile of the segmented scan with a look-back. Wider items take half as many. An
// odd count avoids bank conflicts in shared memory. The count is large because the look-back's window of
// tiles must span more elements than the memory delivers while one window is read.
constexpr unsigned look_back_scan_items = 23;
// In a segmented reduction, a segment of the mean length gets enough lanes for each lane to have this many
// elements, which is one round of loads.
constexpr size_t reduce_items_per_lane = 8;
// A segment with more than this many elements for each lane would hold up the other segments. The whole block
// reduces it instead.
constexpr size_t reduce_max_items_per_lane = 128;
// This many blocks of a segmented reduction fill a unit.
constexpr size_t reduce_blocks_per_unit = 6;
// Segments are even enough to need no chunks if the longest is at most this many times the mean length.
constexpr size_t reduce_whole_imbalance = 4;
// One block reduces this many elements in about the time of a second launch.
constexpr size_t reduce_one_block_len = 1 << 14;
// Each block of a chunk has more to do than a block of a whole segment. So even segments stay whole up to a
// greater length, which grows by this many times `reduce_one_block_len` with each segment that a unit has.
constexpr size_t reduce_whole_growth = 4;
// A warp reduces this many elements in two rounds of loads. A longer segment gets a block to itself if a warp
// for each segment would fill less than one part in `reduce_idle_below` of the GPU.
constexpr size_t reduce_warp_len = 512;
constexpr size_t reduce_idle_below = 16;
// Where short segments are very many, a group of lanes takes up to this many of them in turn. The time to
// start a block then counts for less.
constexpr size_t reduce_whole_rounds = 8;
// The occupancy of the segmented reduction with a 32-bit accumulator. By default, nvcc fits 8 blocks by
// keeping fewer loads in flight, which costs 5%.
constexpr unsigned reduce_resident_blocks_32 = 6;
// The single-pass scan's tile is 32 KiB: a thread has this many 16-byte vectors.
constexpr unsigned single_pass_vectors = 8;
// The occupancy of the single-pass scan with items of more than 8 bytes. Such items would not fit the
// registers that `single_pass_resident_blocks` leaves to a thread.
constexpr unsigned single_pass_wide_resident_blocks = 2;
// The 16-byte loads that a thread of a whole-array sum, minimum or maximum has in flight. Its occupancy is
// also the most blocks for each unit in its grid.
constexpr unsigned whole_reduce_loads = 4;
constexpr unsigned whole_reduce_resident_blocks = 8;
// The loads that a thread of a whole-array argmin or argmax has in flight.
constexpr unsigned arg_reduce_loads = 4;
// The occupancy of a whole-array argmin or argmax, and also the most blocks for each unit in its grid. More
// blocks are slower up to 2^24 elements, and no quicker beyond that.
constexpr unsigned arg_reduce_resident_blocks = 4;
// The occupancy of a reduction by key, with a 32-bit and with a 64-bit accumulator.
constexpr unsigned by_key_resident_blocks_32 = 6;
constexpr unsigned by_key_resident_blocks_64 = 4;
// The keys of runs that a thread of a reduction by key loads at once.
constexpr unsigned by_key_key_loads = 4;
// A run that crosses tiles has a partial result in each tile. A lane loads this many partial results at once.
constexpr unsigned by_key_part_loads = 8;
// A fold along an axis cuts its columns into parts until it has this many threads for each unit. A part has
// at least `along_least_rows` rows.
constexpr size_t along_threads_per_unit = 2048;
constexpr size_t along_least_rows = 32;
// A scan cuts a column into about the square root of its length in parts. The scan transposes its matrices
// instead, if the axis has at least `along_transposed_from` elements, and the parts would use less than
// 1 / `along_transposed_below` of those threads.
constexpr size_t along_transposed_from = 1 << 12;
constexpr size_t along_transposed_below = 8;
// Up to this many elements, a scan gives a thread to each row of up to `along_least_rows` elements. That is a
// single launch, in which the threads' accesses do not coalesce.
constexpr size_t scan_rows_by_thread_up_to = 1 << 16;
// A reduction by index keeps its bins in shared memory if one warp's totals take at most this many bytes.
constexpr unsigned warp_bins_bytes = 4096;
// The most blocks for each unit in the grid of that reduction. This many fit an NVIDIA multiprocessor, given
// the shared memory for their bins.
constexpr size_t warp_bins_blocks_per_unit = 6;
// A reduction by atomics gives a block's shared memory a slot for this many cells, and has at most this many
// blocks for each unit. It clears and reads every cell, so it takes at most `atomic_cells_per_index` cells
// for each index, or up to `atomic_cells_at_least` cells.
constexpr unsigned atomic_slots = 2048;
constexpr size_t atomic_blocks_per_unit = 4;
constexpr size_t atomic_cells_per_index = 4;
constexpr size_t atomic_cells_at_least = 1 << 16;
// An exact sum of floats has 17 or 33 cells for each bin, so any input may take `exact_sum_cells_at_least`.
// Past `exact_sum_most_cells`, even the cells of the usual exponents outgrow the 50 MB cache of an H100.
constexpr size_t exact_sum_cells_at_least = 1 << 20;
constexpr size_t exact_sum_most_cells = 1 << 25;
// A reduction of rows by index cuts the sorted rows into chunks of this many. A thread has this many loads in
// flight.
constexpr unsigned sorted_rows_chunk = 32;
constexpr unsigned sorted_rows_loads = 4;
// The vendor's radix sort makes a pass for each byte of a bin. The sample sort takes no bit range, but on an
// H100 it beats two such passes for this many indices.
constexpr size_t whole_bins_from = 1 << 12;
constexpr size_t whole_bins_up_to = 1 << 20;
// With rows this wide and this many elements, a sort of the rows' numbers costs less than an atomic for each
// element.
constexpr size_t sorted_rows_width_from = 32;
constexpr size_t sorted_rows_from = 1 << 23;

}  // namespace rocprim_shim::tuning
