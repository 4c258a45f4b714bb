// The tuning constants of the sorts. core/tuning.hpp explains `resident_blocks` and units. The distribution
// sort has its own constants, in distribution/tuning.hpp.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// ---- Estimates by which a path is chosen.

// If the vendor's radix sort needs at most this many passes, it is quicker than the distribution sort.
constexpr size_t passes_that_beat_distribution = 3;
// The vendor's radix sort needs extra passes for signed or descending keys, and to make indices. Such a sort
// takes the sample sort at every length below the first of these, if that sort is chosen at that length.
// Likewise it takes the passes by bytes at every length above the second.
constexpr size_t sample_sort_judged_at = 1 << 13;
constexpr size_t byte_passes_judged_at = 1 << 22;
// A whole array whose values the vendor cannot move takes our radix sort for up to this many key bits, and
// the network sort for more.
constexpr unsigned own_radix_bits_up_to = 8;
// Where the vendor's radix sort can hang, another sort stands in for it. From this many keys on, a counting
// or a distribution sort is worth its launches. rocPRIM itself takes a merge sort for fewer keys.
constexpr size_t stand_in_long_from = 1 << 20;
// An array of at least `stand_in_long_from` keys, with at most this many key bits, takes fewer passes in our
// radix sort than in a merge sort.
constexpr unsigned stand_in_own_radix_bits_up_to = 16;
// The key bits that one pass takes in the vendors' radix sorts, for estimates of their cost.
constexpr unsigned vendor_pass_bits = 8;
constexpr unsigned vendor_segmented_pass_bits = 6;

// ---- The segmented sort, and the merge of two arrays.

constexpr unsigned tile_sort_resident_blocks_32 = 4;
constexpr unsigned tile_sort_resident_blocks_64 = 3;
// The outputs that a thread merges after one search of the merge path.
constexpr unsigned merge_items = 8;
constexpr unsigned merge_resident_blocks_32 = 6;
constexpr unsigned merge_resident_blocks_64 = 4;
// The row lengths that take the rank sort. The network would pad such rows to 32, and be slower.
constexpr unsigned rank_sort_shortest = 17;
constexpr unsigned rank_sort_longest = 22;
// The keys that a thread of the rank sort has in flight.
constexpr unsigned rank_sort_items = 4;

// ---- The order of a tile by digit.

// If more lanes of a warp than this have the first lane's digit, the check of the atomics' order would
// probably fail. The warp then counts by ballots at once.
constexpr unsigned digit_order_lanes_for_atomics = 3;

// ---- The check for input that is in order already.

// A shorter array takes little longer to sort than to check and copy.
constexpr size_t ordered_check_from = 1 << 18;
// The bytes of keys that a thread of the check has in flight, and the pairs of elements for the move.
constexpr unsigned ordered_check_bytes = 64;
constexpr unsigned ordered_move_pairs = 4;

// ---- Our own radix sort.

// A thread has a counter for each digit in its registers, so a digit is short.
constexpr unsigned radix_pass_digit_bits = 4;
// A thread's keys for each block scan.
constexpr unsigned radix_pass_items = 8;
// The most chunks of a whole array. Each block adds up the counts of every chunk, so more chunks would cost
// more than they gain.
constexpr size_t radix_pass_max_chunks = 1024;

// ---- The counting sort.

// Three blocks' counters fit a multiprocessor, and need this many threads each to keep it busy.
constexpr unsigned counting_threads = 512;
constexpr unsigned counting_resident_blocks = 3;
// The 16-byte loads that a thread has in flight.
constexpr unsigned counting_loads = 4;
// The 16-byte stores that a thread makes for each search of the whole histogram.
constexpr unsigned counting_stores = 16;
// Most outputs have the same code as the previous output, or one of the next few codes. So this many codes
// are tried in turn before a galloping search.
constexpr unsigned counting_linear_steps = 4;

// For the passes by bytes: the counts that a thread adds up at once.
constexpr unsigned byte_pass_sum_items = 4;
constexpr unsigned byte_pass_resident_blocks = 2;

// ---- Lengths that only the device knows.

// Up to this capacity, one segment is padded and sorted as a whole array. The launches that the sample sort
// saves then outweigh the two passes that add and remove the padding.
constexpr size_t padded_sort_up_to = 1 << 22;
// Up to this capacity, several segments are sorted as a whole array, by keys that include the segment.
constexpr size_t joined_sort_up_to = 1 << 20;
// The network sorts the short segments if they are at least this many for each unit, and have at most this
// mean capacity. Otherwise a block for each segment is as quick as the launches that make a plan.
constexpr size_t short_segments_per_unit = 32;
constexpr size_t short_segments_mean_up_to = 1024;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// With 512 threads, a digit's keys in a tile mostly fill whole sectors of the output.
constexpr unsigned byte_pass_threads = by_architecture(256, 256, 512, 512);
constexpr unsigned byte_pass_items = by_architecture(16, 16, 16, 20);
// The fewest warps that have keys in a tile. On AMD every warp has keys, since shorter tiles are more work.
constexpr unsigned byte_pass_least_warps = by_architecture(8, 8, 16, 12);
// Whether the segmented sort holds its keys in registers throughout. On AMD, an occupancy of two blocks to a
// unit leaves enough registers for that.
constexpr bool tile_sort_keeps_keys = by_architecture(true, true, true, false);

}  // namespace rocprim_shim::tuning
