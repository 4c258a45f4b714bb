// The tuning constants of the distribution sort. work.hpp defines the sort's terms, and core/tuning.hpp
// explains `resident_blocks` and units.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// ---- Constants that are the same on every architecture.

// The keys that each thread samples, and the number of neighbouring lanes that read consecutive keys.
constexpr unsigned distribution_sample_items = 4;
constexpr unsigned distribution_sample_neighbours = 4;
// The sample takes about one key in `keys_per_sample`, with at most `sample_max_blocks` blocks. The largest
// sample has 1024 keys for each digit, which makes the parts' lengths equal to within about 3%.
constexpr size_t distribution_keys_per_sample = 512;
constexpr size_t distribution_sample_max_blocks = 256;
// A sample counts as uniform if no slice of its range exceeds the mean count by more than this many
// standard deviations.
constexpr unsigned distribution_uniform_deviations = 5;
// The range of a uniform sample must also cover the key type's whole range, except for one part in this many.
constexpr unsigned distribution_uniform_margin_parts = 64;
// The sample's histogram has 2^cell_bits cells. Normally distributed floats then get about 40 cells for each
// power of two.
constexpr unsigned distribution_cell_bits = 10;
// A cell is crowded if it holds this many digits' share of the sample. Splitters replace the cells if crowded
// cells hold one part in `crowded_parts` of the sample. Their search costs about a third of a level.
constexpr unsigned distribution_crowded_cell_digits = 4;
constexpr unsigned distribution_crowded_parts = 6;
// The splitters come from about one key in `keys_per_ranked`, and from `least_ranked` to `most_ranked` keys.
// The work grows with the square of that number. A warp finds the places of `ranked_per_warp` keys at once.
constexpr size_t distribution_keys_per_ranked = 8192;
constexpr size_t distribution_least_ranked = 2048;
constexpr size_t distribution_most_ranked = 16384;
constexpr unsigned distribution_ranked_per_warp = 2;
// The bytes of keys that a thread holds in a split.
constexpr unsigned distribution_split_bytes = 64;
constexpr unsigned distribution_split_resident_blocks = 2;
// A block prefetches the fragment list of a later piece. The distance is this many pieces for each unit. A
// prefetch of the keys or the values themselves is slower on an H100, which then reads many of their cache
// lines twice.
constexpr unsigned distribution_prefetch_pieces_per_unit = 1;
// The host expects the last level to be the first at which evenly spread keys give parts of at most this
// percentage of a leaf.
constexpr size_t distribution_expected_leaf_fill = 90;
// The first level may use fewer digits, so that the expected parts grow to this percentage of a leaf.
constexpr size_t distribution_wanted_leaf_fill = 80;
// With fewer digits than this, a stable split can seldom count by atomics.
constexpr size_t distribution_least_digits = 64;
// A level after the expected last one usually has no work, so its grids are capped at this many blocks for
// each unit. A block for each possible piece would take long just to find that out.
constexpr size_t distribution_unexpected_blocks_per_unit = 6;
// A group has at least `group_min_tiles` tiles, unless its bucket has fewer. A bucket has at most
// `max_groups` groups, since each planning block adds up the tallies of them all.
constexpr unsigned distribution_group_min_tiles = 32;
constexpr unsigned distribution_max_groups = 128;
constexpr unsigned distribution_plan_resident_blocks = 4;
constexpr size_t distribution_plan_blocks_per_unit = 8;
constexpr unsigned distribution_leaf_resident_blocks_32 = 3;
constexpr unsigned distribution_leaf_resident_blocks_64 = 2;
// The blocks that sort leaves, for every 100 full leaves that the keys would make. That is a block for each
// leaf if the leaves are four fifths full.
constexpr size_t distribution_leaf_blocks_per_100_full = 125;
// The most rounds of `WindowSort`. They order any bin of up to 40 keys, and take less time than the radix
// sort that a leaf falls back on.
constexpr unsigned distribution_window_rounds = 6;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// With 512 threads, a tile's mean fragment has 128 bytes: a whole cache line for the kernel that gathers it.
constexpr unsigned distribution_split_threads = by_architecture(256, 256, 512, 512);
// Whether `Auto` may choose this sort when the caller gave a spare (a double buffer) to save scratch. With
// 256 split threads, the sort's tables take a third of the keys' size, which is too much.
constexpr bool distribution_with_spare = by_architecture(false, false, true, true);
// A thread holds 16 keys of a leaf. Two levels cut 2^28 keys into parts of 4096, and a leaf of 320 threads
// holds a quarter more than that. With fewer threads, 2^28 keys take a third level.
constexpr unsigned distribution_leaf_threads_32 = by_architecture(256, 256, 320, 320);
constexpr unsigned distribution_leaf_threads_64 = by_architecture(192, 192, 320, 320);
// The tiles in a planning thread's batch. The thread has the loads of their rows in flight together, and then
// stages their fragments in shared memory.
constexpr unsigned distribution_plan_loads = by_architecture(8, 8, 16, 16);

}  // namespace rocprim_shim::tuning
