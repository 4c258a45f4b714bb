// The tuning table: the constants that are chosen for speed. None changes a result, except that the shape of
// a fold sets the order in which floats are added. A kernel asserts the limits that it puts on its constants.
// Those that differ by architecture are in policy.hpp, and those that a card can tune are in src/choices.cpp.
//
// The kernels have been timed on an H100 alone. A unit is a compute unit, or on NVIDIA a multiprocessor.
// `resident_blocks` is how many blocks should fit one at once, which caps a kernel's registers. On AMD that
// is two, where the shared memory allows.
#pragma once
#include "device/policy.hpp"

namespace rocprim_shim {

// The threads in a block, unless a kernel has a constant of its own for that.
constexpr unsigned block_threads = 256;

namespace tuning {

// ---- Estimates by which a path is chosen.

// The search for unused bits and this many of the vendor's passes are quicker than the distribution sort.
constexpr size_t passes_that_beat_distribution = 3;

// A whole array whose values the vendor cannot move takes our radix sort for this many key bits, and the
// network for more.
constexpr unsigned own_radix_bits_up_to = 8;

// Where the vendor's radix sort can hang, this many keys pay for the launches of a counting or a distribution
// sort. rocPRIM itself merges fewer.
constexpr size_t stand_in_long_from = 1 << 20;
// So many keys with at most these bits take fewer passes in our radix sort than in a merge sort.
constexpr unsigned stand_in_own_radix_bits_up_to = 16;

// One block selects from a segment of up to this length as soon as a few launches would.
constexpr size_t block_select_up_to = 1 << 18;
// Such blocks keep the memory busy if there is one for this many units. More slices of a segment gain
// nothing.
constexpr size_t block_select_units_per_block = 2;
// Many segments must also be this long, since a multiprocessor holds only one such block at a time.
constexpr size_t block_select_many_from = 1 << 14;
// A radix select, with a sort of what it keeps, needs this many keys for each result to beat a sort of all.
constexpr size_t radix_select_keys_per_result = 4;

// The key bits that one pass takes in the vendors' radix sorts, for estimates of their cost.
constexpr unsigned vendor_pass_bits = 8;
constexpr unsigned vendor_segmented_pass_bits = 6;

// ---- Block operations.

// Each thread combines the totals of this many waves one after another. More are combined by shuffles.
constexpr unsigned waves_reduced_in_turn = 10;

// ---- Element-wise work and gathers.

// The loads that a thread has in flight.
constexpr unsigned map_items = 8;
// Enough to fill a GPU, for a check that loops over its input.
constexpr size_t find_blocks_per_unit = 32;
// One thread copies an element of up to this size. A wider one is shared, with about this many words each.
constexpr size_t copy_bytes_for_one_thread = 16;
constexpr size_t copy_words_per_part = 2;
// A gather that repeats wide elements moves this many vectors of each before it goes on. A slab of 8192
// elements is then 8 MiB, which stays in the cache.
constexpr unsigned gather_slab_vectors = 64;
// The slots of a scatter's hash table for each index. One that is at most half full has short probes.
constexpr size_t scatter_slots_per_index = 2;
// The bytes of a fill's value that one launch writes. Its loop is unrolled, so this keeps the code short.
constexpr size_t fill_bytes_per_launch = 64;

// ---- Scans and reductions.

// A thread's items in a tile of the scan. An odd count keeps them free of bank conflicts in shared memory.
constexpr unsigned scan_items = 11;
// The same for a scan with a look-back, if an item has 4 bytes. Its window of tiles must span more elements
// than the memory delivers during one look. Wider items take half as many.
constexpr unsigned look_back_scan_items = 23;
// One block scans this many tiles in less time than a second launch takes.
constexpr unsigned scan_tiles_for_one_block = 2;
// About four blocks for each one that the largest GPUs hold at once, which evens out their ends. A block may
// read the tail of every earlier chunk, so more would cost more.
constexpr size_t fold_max_chunks = 4096;
// The loads that a thread has in flight.
constexpr unsigned fold_loads = 8;
// Where the operator does not commute, they have at most these bytes. The code for more is slow to compile.
constexpr size_t fold_in_order_bytes = 64;
// A segment of the mean length gets enough lanes for this many elements each: one round of loads.
constexpr size_t reduce_items_per_lane = 8;
// A segment with more than this for each lane would hold up the others, and is left to the whole block.
constexpr size_t reduce_max_items_per_lane = 128;
// Left to itself, nvcc fits 8 blocks by keeping fewer loads in flight, which costs 5%.
constexpr unsigned reduce_resident_blocks_32 = 6;

// The single-pass scan's tile is 32 KiB: a thread has this many 16-byte vectors.
constexpr unsigned single_pass_vectors = 8;
constexpr unsigned single_pass_resident_blocks = 4;
// Items of more than 8 bytes would not fit the registers that those leave a thread.
constexpr unsigned single_pass_wide_resident_blocks = 2;
// It prefetches this share of the cache ahead, which is 6 MiB on an H100. There 4 to 8 MiB give 0.9 of a
// copy's speed. No prefetching gives 0.78, and 16 MiB give 0.67.
constexpr size_t single_pass_caches_per_prefetch = 8;
// The tiles in a group of the look-back.
constexpr unsigned look_back_group_tiles = 8;
// It folds them in batches of this many words, whose shuffles are in flight together.
constexpr unsigned look_back_batch_words = 16;
// It prefetches the states of the group this far ahead: about as many tiles as the largest GPUs hold at once.
constexpr unsigned look_back_prefetch_groups = 64;

// The loads that a thread has in flight.
constexpr unsigned arg_reduce_loads = 4;
// The grid has no more. More are slower up to 2^24 elements, and no quicker after.
constexpr unsigned arg_reduce_resident_blocks = 4;

constexpr unsigned by_key_resident_blocks_32 = 6;
constexpr unsigned by_key_resident_blocks_64 = 4;
// The keys of runs that a thread loads at once.
constexpr unsigned by_key_key_loads = 4;
// The parts of a long run that a lane loads at once.
constexpr unsigned by_key_part_loads = 8;

// Up to this many bins, which are 32 KiB, a block counts in shared memory first.
constexpr size_t histogram_shared_bins = 8192;
// The samples that a thread has in flight.
constexpr unsigned histogram_items = 8;
// Up to this many such ranges, reading the samples for each is quicker than atomics to global memory.
constexpr size_t histogram_max_ranges = 5;
// With more bins, a block has a cache. A bin keeps its slot there if it had this many samples in the last so
// many tiles.
constexpr uint32_t histogram_busy_count = 2;
constexpr unsigned histogram_tiles_per_sweep = 4;
// Enough to fill a GPU.
constexpr size_t histogram_blocks_per_unit = 8;

// Up to these bytes of totals for each warp, a reduction by index keeps its bins in shared memory.
constexpr unsigned warp_bins_bytes = 4096;
// As many as then fit an NVIDIA multiprocessor.
constexpr size_t warp_bins_blocks_per_unit = 6;

// ---- Selection and segments.

// Enough to fill a GPU, when a few wide elements are selected.
constexpr size_t compact_blocks_per_unit = 16;
// The first and last tiles of a bitmap have longer code for each item, and unroll only this many.
constexpr unsigned bitmap_edge_loads = 4;
// Enough to fill a GPU, for two kernels that loop over their input.
constexpr size_t run_lengths_blocks_per_unit = 16;
constexpr size_t import_blocks_per_unit = 8;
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
// The 16-byte loads that a thread has in flight.
constexpr unsigned counting_loads = 4;
// The 16-byte stores of a thread, for one search of all the counts.
constexpr unsigned counting_stores = 16;
// Most outputs have the code of the one before or of the next few, so this many are tried before a search.
constexpr unsigned counting_linear_steps = 4;

// ---- The distribution sort.

// A thread's keys of the sample, and how many lanes take neighbouring keys.
constexpr unsigned distribution_sample_items = 4;
constexpr unsigned distribution_sample_neighbours = 4;
// The sample has a key for this many, in at most these blocks. At its longest that is 1024 keys for each
// bucket, whose lengths are then even to about 3%.
constexpr size_t distribution_keys_per_sample = 512;
constexpr size_t distribution_sample_max_blocks = 256;
// A sample counts as uniform if no part of it is more than this many standard deviations too full.
constexpr unsigned distribution_uniform_deviations = 5;
// Its range may also lack one part in this many of the type's.
constexpr unsigned distribution_uniform_margin_parts = 64;
// There are 2^this cells. Normal floats have about 40 for each power of two.
constexpr unsigned distribution_cell_bits = 10;

// The bytes of keys that a thread splits.
constexpr unsigned distribution_split_bytes = 64;
constexpr unsigned distribution_split_resident_blocks = 2;
// A block prefetches the runs of a later piece: this many further on for each unit.
constexpr unsigned distribution_prefetch_pieces_per_unit = 3;
// With more lanes than this on one digit, ballots are quicker than atomics.
constexpr unsigned distribution_lanes_for_atomics = 12;
// The host expects as many levels as would leave parts of this share of a leaf, in hundredths.
constexpr size_t distribution_expected_leaf_fill = 90;
// Parts that would fill one leaf each, but less than this share of it, are lengthened to that.
constexpr size_t distribution_wanted_leaf_fill = 80;
// At any other level, a block for each piece would take long to find that it has nothing to do.
constexpr size_t distribution_unexpected_blocks_per_unit = 6;

// A block plans at least this many tiles, and adds up the tallies of at most this many groups.
constexpr unsigned distribution_group_min_tiles = 32;
constexpr unsigned distribution_max_groups = 128;
constexpr unsigned distribution_plan_resident_blocks = 4;
constexpr size_t distribution_plan_blocks_per_unit = 8;

constexpr unsigned distribution_leaf_resident_blocks_32 = 3;
constexpr unsigned distribution_leaf_resident_blocks_64 = 2;
// Enough for a block to have one leaf, if they are four fifths full.
constexpr size_t distribution_leaf_blocks_per_100_full = 125;
// These many rounds order any bin of 48 keys, and take less time than the radix sort that is the last resort.
constexpr unsigned distribution_window_rounds = 6;

// ---- The search for unused bits.

// A sample of this many keys shows at once that most data has none.
constexpr size_t varying_bits_sample = 2048;
// The loads that a thread has in flight, and enough blocks to fill a GPU.
constexpr unsigned varying_bits_loads = 8;
constexpr size_t varying_bits_blocks_per_unit = 32;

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

// Up to this many candidates, a rank sort is far quicker than a bitonic sort with its many barriers.
constexpr unsigned candidates_for_rank_sort = 256;
// The candidates that a thread of that sort reads at once.
constexpr unsigned candidate_loads = 4;
// The bucket sort of a longer list has 2^this buckets, which are what 48 KiB leave room for.
constexpr unsigned descend_bucket_bits = 10;
// The nodes that a thread has in flight.
constexpr unsigned descend_loads = 4;
// A middle level is not sorted if at most k + k / this of its nodes pass.
constexpr unsigned descend_results_per_spare_chunk = 2;
// With up to this many segments for each unit, all their blocks run at once, and a large block is the
// quickest.
constexpr size_t descend_few_segments_per_unit = 2;
// There are seldom blocks enough to share a multiprocessor, so its registers are not capped.
constexpr unsigned descend_resident_blocks = 1;

// A lane of the top-k by insertion gets about this many keys, which pays for merging the lanes' lists.
constexpr size_t insertion_keys_per_lane = 16;
// The keys that it has in flight.
constexpr unsigned insertion_loads = 4;
// A segment with more than this for each lane would hold up the others, and gets a whole warp afterwards.
constexpr size_t insertion_max_keys_per_lane = 64;

// The keys that a block samples. With fewer, the bound for a large k in a long segment would more often let
// through more than fits the list.
constexpr unsigned block_select_samples = 4096;
// The bound is this many standard deviations past the k-th key, so it fails one segment in some thousands.
constexpr unsigned block_select_deviations = 3;
// The loads that a thread has in flight.
constexpr unsigned block_select_loads = 4;
// From this length, slicing a segment saves more than the second launch costs.
constexpr size_t block_select_slices_from = 1 << 16;
constexpr uint32_t block_select_max_slices = 8;
// A bucket sort compares the keys of a bucket with each other. With more than this in one, it takes
// splitters from the list.
constexpr unsigned bucket_sort_longest_bucket = 96;

// The radix select of a whole grid. A 32-bit key takes three passes.
constexpr unsigned radix_select_digit_bits = 11;
constexpr unsigned radix_select_items = 8;
// A block clears and adds up a histogram, so it gets about this many keys, until the GPU is full.
constexpr size_t radix_select_slice = 8192;
constexpr size_t radix_select_blocks_per_unit = 8;

// Narrowing keeps a chunk for each result, and must leave out at least half of the keys.
constexpr size_t narrow_keys_per_result = 2 << tree_chunk_bits;

// ---- Sampling.

// A warp takes a row of up to this length, in which each token looks at every other.
constexpr unsigned sample_short_row = 128;
// Rows are cut into slices until a unit has this many threads, or a thread would have less than a vector.
constexpr size_t sample_threads_per_unit = 1024;
constexpr size_t sample_shortest_slice = 4096;
// Each block reads the greatest logit of every slice.
constexpr unsigned sample_max_slices = 128;
// The tokens that a thread has in flight, where the code for each is long.
constexpr unsigned sample_tally_items = 16;
// Enough for a vocabulary of 2^17.
constexpr unsigned sample_chunks_at_once = 4096;
// Up to this many tokens, comparing each with every other is quicker than another histogram.
constexpr unsigned sample_finalists = 96;

// ---- Closures. These follow from the sizes of registers and shared memory.

// The items that a thread holds take no more of its registers than the single-pass scan's do.
constexpr unsigned closure_thread_bytes = 128;
// A closure's code is repeated for each of those items, up to this cost in all.
constexpr unsigned closure_unrolled_cost = 768;
// The kernels of a reduction have about this many copies of the code for each load in flight.
constexpr unsigned closure_reduce_copies = 4;
// The most items that a thread holds in a selection. With items of 4 bytes, a tile is then that of the
// single-pass scan. On an H100, half as many take 1.2 times as long.
constexpr unsigned closure_select_rounds = 32;
// In a map of narrow elements, a thread has this many runs of each input in flight: as many bytes as
// `map_items` of 4 bytes.
constexpr unsigned closure_map_runs = 2;
// The most items that a thread merges, and the most bytes, with which two tiles fit 64 KiB.
constexpr unsigned closure_merge_items = 9;
constexpr unsigned closure_merge_bytes = 108;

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
