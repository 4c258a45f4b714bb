// The tuning constants of top-k. core/tuning.hpp explains their terms.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// ---- Estimates by which a path is chosen.

// Up to this segment length, one block finishes its selection no later than a path of several launches would.
constexpr size_t block_select_up_to = 1 << 18;
// The blocks of block_select.hpp nearly saturate the memory bandwidth once there is one block for this many
// units.
constexpr size_t block_select_units_per_block = 2;
// When the segments are many, a block for each is preferred only from this mean length, since a
// multiprocessor holds only one such block at a time.
constexpr size_t block_select_many_from = 1 << 14;
// A radix select, followed by a sort of the keys that it keeps, beats a sort of all the keys only when there
// are at least this many keys for each result.
constexpr size_t radix_select_keys_per_result = 4;

// ---- The kernels.

// A node of the tree of minima is the minimum of a chunk of 2^5 nodes below it. A chunk of 4-byte keys is
// then one 128-byte cache line.
constexpr unsigned tree_chunk_bits = 5;
// The 16-byte loads that a thread has in flight while it builds a level of the tree.
constexpr unsigned tree_loads = 4;
// A level of the tree has at least this many nodes for each result. With fewer nodes, the level's k-th node
// would be a loose bound, and would rule out little.
constexpr size_t tree_nodes_per_result = 2;
// A level of up to this many nodes is quicker to sort than to reduce to another level.
constexpr size_t tree_short_level = 256;
// The tree gives every segment as many blocks and as much scratch as the longest segment needs. That is too
// wasteful if the longest is more than this many times the mean length.
constexpr size_t tree_max_imbalance = 64;
// Among many segments of unknown lengths, the tree takes those of up to this many times the mean capacity.
constexpr size_t tree_unknown_imbalance = 4;
// Uneven segments get the warps that a segment of the mean length needs, but at least this many for each unit
// in all. With this many, a few dozen segments have enough warps even if one segment holds most of the keys.
constexpr size_t tree_least_warps_per_unit = 512;
// The descent's bucket sort has 2^this buckets. The block's 48 KiB of shared memory have no room for more.
constexpr unsigned descend_bucket_bits = 10;
// The descent's bucket sort holds the list in registers, with at most this many candidates for each thread.
// That limits the length of the list, and so k, in a small block.
constexpr unsigned descend_candidates_per_thread = 4;
// The loads of nodes that a thread of the descent has in flight.
constexpr unsigned descend_loads = 4;
// The descent skips the sort of a middle level if at most `k + k / this` of the level's nodes are within
// the bound.
constexpr unsigned descend_results_per_spare_chunk = 2;
// With up to this many segments for each unit, the blocks of all the segments run at once. The descent is
// then quickest with a large block.
constexpr size_t descend_few_segments_per_unit = 2;
// The target occupancy of the descent's small block. With its registers not capped, the top 50 of each of
// 4096 rows takes 1.5 times as long on an H100. The large block seldom shares a multiprocessor.
constexpr unsigned descend_small_resident_blocks = 5;
// A lane of the top-k by insertion gets about this many keys, which amortises the cost of merging the
// lanes' lists.
constexpr size_t insertion_keys_per_lane = 16;
// The loads of keys that a lane of the top-k by insertion has in flight.
constexpr unsigned insertion_loads = 4;
// In the top-k by insertion, a segment with more than this many keys for each lane would hold up the block's
// other segments. It is deferred, and gets a whole warp afterwards.
constexpr size_t insertion_max_keys_per_lane = 64;
// The size of the larger sample in segment_lister.hpp, which is a power of two. With a smaller sample, the
// bound for a large k in a long segment would more often pass more keys than the list holds.
constexpr unsigned block_select_samples = 4096;
// The sample's bound lies this many standard deviations past the expected place of the k-th key. The bound is
// then too tight for one segment in some thousands.
constexpr unsigned block_select_deviations = 3;
// The loads that a thread of block_select.hpp has in flight.
constexpr unsigned block_select_loads = 4;
// From this length, cutting a segment into slices, with a block for each, saves more than the second
// launch costs.
constexpr size_t block_select_slices_from = 1 << 16;
// Down to the least length, a shorter segment gains from slices too if k is so large that its results take
// long to sort, and enough blocks can share that sort.
constexpr size_t block_select_shared_sort_from = 1024;
constexpr size_t block_select_shared_sort_least_len = 1 << 14;
constexpr uint32_t block_select_shared_sort_slices = 4;
constexpr uint32_t block_select_max_slices = 8;
// The digit of the grid-wide radix select in radix_select.hpp. A 32-bit key takes three passes.
constexpr unsigned radix_select_digit_bits = 11;
constexpr unsigned radix_select_items = 8;
// Each block of that radix select has the fixed cost of clearing a histogram and adding it to global memory.
// So a block gets about this many keys, and gets more only once the GPU is full.
constexpr size_t radix_select_slice = 8192;
constexpr size_t radix_select_blocks_per_unit = 8;
// The fewest keys for each result at which narrow.hpp is used. Narrowing keeps one chunk for each result, and
// must discard at least half of the keys.
constexpr size_t narrow_keys_per_result = 2 << tree_chunk_bits;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// The most shared memory for the descent's list of candidates. This sets the descent's largest k.
constexpr unsigned candidate_bytes = by_architecture(16384, 16384, 32768, 32768);
// Where segments are few and long enough for slices, sampling beats the tree of minima from a k this many
// times less. On AMD the tree does less work.
constexpr size_t block_select_slices_advantage = by_architecture(1, 1, 1, 4);
// Up to this many needless keys in the list cost less time than another pass over the sample.
constexpr unsigned block_select_spare_keys = by_architecture(256, 256, 256, 1024);
// For block_select.hpp: the shared memory for the list, which sets the largest k; the digit of its radix
// select and of its bucket sort; and the size of its block.
constexpr unsigned block_select_list_bytes = by_architecture(24576, 24576, 32768, 65536);
constexpr unsigned block_select_digit_bits = by_architecture(10, 10, 12, 12);
constexpr unsigned block_select_threads = by_architecture(512, 512, 512, 1024);

}  // namespace rocprim_shim::tuning
