// The tuning constants of the sample sort. items.hpp defines the sort's terms, and core/tuning.hpp explains
// `resident_blocks`.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// ---- Constants that are the same on every architecture.

constexpr unsigned sample_sort_resident_blocks = 2;
// Up to this length, one block is quicker than three launches.
constexpr unsigned sample_sort_alone_up_to = 6144;
// The most bytes of items that a thread holds in a split.
constexpr unsigned sample_sort_split_bytes = 96;
// The most buckets, and the most tiles, for each thread of a block.
constexpr unsigned sample_sort_buckets_per_thread = 4;
constexpr unsigned sample_sort_tiles_per_thread = 2;
// This many tiles, or this many buckets, fill a large GPU. More would only make the fragments shorter.
constexpr size_t sample_sort_busy_blocks = 256;
// Until the GPU is full, the buckets have at most this mean length.
constexpr size_t sample_sort_short_bucket_len = 1024;
// The mean bucket is at most this percentage of a leaf.
constexpr size_t sample_sort_most_fill = 60;
// A sample of up to 2^free_sample_bits items costs no more than a shorter one. `RankSample` takes up to
// 2^ranked_bits. Past that its work, which grows with the square of the length, costs more than two launches.
constexpr unsigned sample_sort_free_sample_bits = 8;
constexpr unsigned sample_sort_ranked_bits = 11;
// The consecutive outputs that a thread merges, in a bucket that does not fit a leaf.
constexpr unsigned sample_sort_merge_items = 8;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

constexpr unsigned sample_sort_threads = by_architecture(256, 256, 256, 512);
// The most bytes of items that a thread holds in a leaf.
constexpr unsigned sample_sort_leaf_bytes = by_architecture(88, 88, 88, 128);
// The most buckets of a leaf's `BucketSort`, for each thread. It is odd.
constexpr unsigned sample_sort_bins_per_thread = by_architecture(3, 3, 3, 9);

}  // namespace rocprim_shim::tuning
