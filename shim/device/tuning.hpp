// The tuning table: every constant that is chosen for speed. None changes a result, except that the shape of
// a fold sets the order in which floats are added. A kernel asserts the limits that it puts on its constants.
//
// The shapes of the kernels serve both vendors, and have been timed on an H100 alone. `resident_blocks` is
// how many blocks should fit a multiprocessor at once, which caps a kernel's registers.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// The threads in a block, unless a kernel has a constant of its own for that.
constexpr unsigned block_threads = 256;

namespace tuning {

// ---- Where `Auto` changes its method.
//
// NVIDIA's column is from the benchmark's `sweep` group on an H100. AMD's is not measured, so it leaves
// rocPRIM only where that is plainly less work, and with a wide margin.

SHIM_FN constexpr size_t by_vendor(size_t nvidia, size_t amd) { return vendor::is_amd ? amd : nvidia; }
constexpr size_t never = all_ones<size_t>;

// The lengths that take the merge sort. Below them the radix sort needs only one block, and above them its
// passes are the fewer.
constexpr size_t merge_2_byte_keys_above = by_vendor(4864, never);
constexpr size_t merge_2_byte_keys_up_to = 12288;
constexpr size_t merge_4_byte_keys_above = by_vendor(4864, never);
constexpr size_t merge_4_byte_keys_up_to = 1 << 17;
constexpr size_t merge_8_byte_keys_above = by_vendor(2304, never);
constexpr size_t merge_8_byte_keys_up_to = 1 << 19;

// 16-bit keys take the counting sort from this length, which pays for its 65,536 counters.
constexpr size_t counting_from = by_vendor(1 << 23, 1 << 24);
// 64-bit keys are searched for unused bits from this length, which pays for the wait,
constexpr size_t unused_bits_from = by_vendor(1 << 24, 1 << 25);
// and are sorted by a prefix from this one.
constexpr size_t prefix_from = by_vendor(1 << 24, never);

// Rows of this length fill the GPU by themselves, and are sorted one by one.
constexpr size_t row_by_row_from = by_vendor(1 << 21, 1 << 22);
// The vendor gives each segment a block. Segments whose sum is this many times the longest keep it busy.
constexpr size_t segments_that_fill = by_vendor(256, 32);
// The network takes segments that would not keep the vendor's sort busy, if the longest is above this.
constexpr size_t network_above = by_vendor(0, 1 << 17);
// Whether it takes the others too, where it needs no more passes.
constexpr bool network_when_busy = by_vendor(true, false);

// Top-k selects, rather than sorts, from this segment length.
constexpr size_t select_from = by_vendor(1024, 8192);
// With a k too large for shared memory, it does so only from this many keys in all.
constexpr size_t narrow_from = by_vendor(1 << 22, 1 << 24);

// The key bits that one pass takes in the vendors' radix sorts, for estimates of their cost.
constexpr unsigned vendor_pass_bits = 8;
constexpr unsigned vendor_segmented_pass_bits = 6;

// ---- Element-wise work and gathers.

// The loads that a thread has in flight.
constexpr unsigned map_items = 8;
// The slots of a scatter's hash table for each index. One that is at most half full has short probes.
constexpr size_t scatter_slots_per_index = 2;
// The bytes of a fill's value that one launch writes. Its loop is unrolled, so this keeps the code short.
constexpr size_t fill_bytes_per_launch = 64;

// ---- Scans and reductions.

// A thread's items in a tile of the scan. An odd count keeps them free of bank conflicts in shared memory.
constexpr unsigned scan_items = 11;
// One block scans this many tiles in less time than a second launch takes.
constexpr unsigned scan_tiles_for_one_block = 2;
// About four blocks for each one that the largest GPUs hold at once, which evens out their ends. A block may
// read the tail of every earlier chunk, so more would cost more.
constexpr size_t fold_max_chunks = 4096;
// The loads that a thread has in flight.
constexpr unsigned fold_loads = 8;
// A segment of the mean length gets enough lanes for this many elements each: one round of loads.
constexpr size_t reduce_items_per_lane = 8;
// A segment with more than this for each lane would hold up the others, and is left to the whole block.
constexpr size_t reduce_max_items_per_lane = 128;
// Left to itself, nvcc fits 8 blocks by keeping fewer loads in flight, which costs 5%.
constexpr unsigned reduce_resident_blocks_32 = 6;

// The loads that a thread has in flight.
constexpr unsigned arg_reduce_loads = 4;
constexpr unsigned arg_reduce_resident_blocks = 4;
// As many as an H100 holds at once. More are slower there up to 2^24 elements, and no quicker after.
constexpr size_t arg_reduce_max_blocks = 528;

constexpr unsigned by_key_resident_blocks_32 = 6;
constexpr unsigned by_key_resident_blocks_64 = 4;
// The keys of runs that a thread loads at once.
constexpr unsigned by_key_key_loads = 4;
// The parts of a long run that a lane loads at once.
constexpr unsigned by_key_part_loads = 8;

// Up to this many bins, which are 32 KiB, a block counts in shared memory first.
constexpr size_t histogram_shared_bins = 8192;
// A block clears and adds up every bin, so there is one for about this many samples.
constexpr size_t histogram_block_samples = 2048;
// Enough to fill a GPU.
constexpr size_t histogram_max_blocks = 1024;

// ---- Selection and segments.

// The first and last tiles of a bitmap have longer code for each item, and unroll only this many.
constexpr unsigned bitmap_edge_loads = 4;
// Enough to fill a GPU, for two kernels that loop over their input.
constexpr size_t run_lengths_max_blocks = 2048;
constexpr size_t import_max_blocks = 1024;
// The segments that a thread bins. A block makes one global atomic for each bin, however many it has.
constexpr unsigned bin_items = 8;
// Segments of up to 2^3 elements share their sectors of memory, which each of their bins would read and write
// again. So those below the mean length are padded to it.
constexpr unsigned highest_joined_bin = 3;

// ---- The segmented sort.

constexpr unsigned tile_sort_resident_blocks_32 = 4;
constexpr unsigned tile_sort_resident_blocks_64 = 3;

// The outputs that a thread merges after one search of the merge path.
constexpr unsigned merge_items = 8;
constexpr unsigned merge_resident_blocks_32 = 6;
constexpr unsigned merge_resident_blocks_64 = 4;

// The row lengths that the network pads to 32, and that the rank sort does more quickly.
constexpr unsigned rank_sort_shortest = 17;
constexpr unsigned rank_sort_longest = 22;
// The keys that a thread has in flight.
constexpr unsigned rank_sort_items = 4;

// ---- Our own radix sort.

// A thread has a counter for each digit in its registers, so a digit is short.
constexpr unsigned radix_pass_digit_bits = 4;
// A thread's keys for each block scan.
constexpr unsigned radix_pass_items = 8;
// Each block adds up the counts of all the others, so more would cost more than they gain.
constexpr size_t radix_pass_max_chunks = 1024;

// ---- The counting sort.

// Three blocks' counters fit a multiprocessor, and need this many threads each to keep it busy.
constexpr unsigned counting_threads = 512;
constexpr unsigned counting_resident_blocks = 3;
// As many as an H100 holds at once.
constexpr size_t counting_max_blocks = 396;
// The 16-byte loads that a thread has in flight.
constexpr unsigned counting_loads = 4;
// The 16-byte stores of a thread, for one search of all the counts.
constexpr unsigned counting_stores = 16;
// Most outputs have the code of the one before or of the next few, so this many are tried before a search.
constexpr unsigned counting_linear_steps = 4;

// ---- The prefix sort.

// If a key shares its prefix with m others on average, a sample of 8 sqrt(n) keys has about 32 m pairs that
// share one. At 24, sorting the runs takes less than a pass, and at most 1% of the keys can hide in long
// runs.
constexpr size_t prefix_sample_per_root = 8;
constexpr uint32_t prefix_max_collisions = 24;
// The loads that a thread has in flight, and enough blocks to fill a GPU, in the search for unused bits.
constexpr unsigned varying_bits_loads = 8;
constexpr size_t varying_bits_max_blocks = 4096;
// A run of up to this many keys is sorted where it lies. That compares each key with all the others.
constexpr unsigned prefix_short_run = 64;
// The keys that a thread has in flight.
constexpr unsigned prefix_items = 8;
constexpr unsigned prefix_resident_blocks = 6;

// ---- Top-k.

// A node of the tree of minima stands for 2^5 below it: a 128-byte line of 4-byte keys.
constexpr unsigned tree_chunk_bits = 5;
// The 16-byte loads that a thread has in flight while it builds a level.
constexpr unsigned tree_loads = 4;
// A level has at least this many nodes for each result. With fewer, its k-th would rule out little.
constexpr size_t tree_nodes_per_result = 2;
// A level of this many nodes is quicker to sort than to put another above.
constexpr size_t tree_short_level = 256;
// Every segment gets as many blocks and as much scratch as the longest. Past this many times the mean length,
// that is too wasteful.
constexpr size_t tree_max_imbalance = 64;

// The shared memory for a block's candidates. It sets the largest k that one descent takes.
constexpr unsigned candidate_bytes = 32768;
// Up to this many candidates, a rank sort is far quicker than a bitonic sort with its many barriers.
constexpr unsigned candidates_for_rank_sort = 256;
// The candidates that a thread of that sort reads at once.
constexpr unsigned candidate_loads = 4;
// The nodes that a thread has in flight.
constexpr unsigned descend_loads = 4;
// A middle level is not sorted if at most k + k / this of its nodes pass.
constexpr unsigned descend_results_per_spare_chunk = 2;
// Up to this many segments, an H100 holds all their blocks at once, and the largest block is the quickest.
constexpr size_t descend_few_segments = 256;
constexpr unsigned descend_threads_for_few = 1024;
// There are seldom blocks enough to share a multiprocessor, so its registers are not capped.
constexpr unsigned descend_resident_blocks = 1;

// Narrowing keeps a chunk for each result, and must leave out at least half of the keys.
constexpr size_t narrow_keys_per_result = 2 << tree_chunk_bits;

// ---- Transposition.

// The side of a tile, which gives a warp one row.
constexpr unsigned transpose_side = 32;
// Dense matrices with both sides this long take the large tile, which has more loads in flight.
constexpr unsigned transpose_large_side = 64;
constexpr size_t transpose_large_from = 256;
// The rows of its tile that a block of the dense kernel moves at once.
constexpr unsigned transpose_dense_rows = 8;
constexpr unsigned transpose_resident_threads = 1536;
// A matrix with a shorter side or fewer elements would leave three quarters of a tile empty, and takes none.
constexpr size_t transpose_tiled_min_side = transpose_side / 4;
constexpr size_t transpose_tiled_min_elements = transpose_side * transpose_side / 4;

}  // namespace tuning
}  // namespace rocprim_shim
