// The tuning constants of the sorts. core/tuning.hpp explains `resident_blocks` and units. The distribution
// sort has its own constants, in distribution/tuning.hpp.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// ---- Estimates by which a path is chosen.

// If the vendor's radix sort needs at most this many passes, it is quicker than the distribution sort, even
// with the search for unused bits added.
constexpr size_t passes_that_beat_distribution = 3;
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

// ---- The search for unused bits.

// For most data, a sample of this many keys is enough to show that there are too few unused bits to skip.
constexpr size_t varying_bits_sample = 2048;
// The loads that a thread has in flight, and enough blocks to fill a GPU.
constexpr unsigned varying_bits_loads = 8;
constexpr size_t varying_bits_blocks_per_unit = 32;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// Whether the segmented sort holds its keys in registers throughout. On AMD, an occupancy of two blocks to a
// unit leaves enough registers for that.
constexpr bool tile_sort_keeps_keys = by_architecture(true, true, true, false);

}  // namespace rocprim_shim::tuning
