// The tuning constants of the sampler. core/tuning.hpp explains their terms.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// From twice this length, a warp is quicker than a lane however many the rows are.
constexpr size_t sample_longest_for_lane = 16;
// A block is quicker than a warp on a long row, but a unit holds one block and dozens of warps. So a warp
// takes a row of up to `sample_warp_logits_per_row` logits for each row that the busiest unit has, and never
// more than `sample_longest_for_warp`.
constexpr size_t sample_warp_logits_per_row = 512;
constexpr unsigned sample_longest_for_warp = 4095;
// The bins of a warp's histogram, and the loads that each lane of the warp has in flight.
constexpr unsigned sample_warp_bins = 128;
constexpr unsigned sample_warp_loads = 4;
// Rows are cut into slices until each unit has this many threads. A slice has at least
// `sample_shortest_slice` logits, since a thread would otherwise have less than a vector to read.
constexpr size_t sample_threads_per_unit = 1024;
constexpr size_t sample_shortest_slice = 4096;
// The most slices in a row. They are limited because each block reads the greatest logit of every slice.
constexpr unsigned sample_max_slices = 128;
// The logits that a thread has in flight in the pass that tallies the tokens. The unrolled code for each
// token is long there.
constexpr unsigned sample_tally_items = 16;
// The chunks of 32 logits that a block examines at once. They cover a vocabulary of 2^17 tokens.
constexpr unsigned sample_chunks_at_once = 4096;
// A row's shortlist has room for one logit in this many. That holds five bins of normally distributed logits
// whose standard deviation is half the temperature. A shorter row is quick to read again, and gets no
// shortlist.
constexpr size_t sample_logits_per_shortlisted = 12;
constexpr size_t sample_shortlist_from = 1 << 15;
// Up to this many tokens, comparing all pairs is quicker than another histogram.
constexpr unsigned sample_finalists = 96;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// The threads of a block of the sampler, which has a row or a slice to itself.
constexpr unsigned sample_threads = by_architecture(512, 512, 512, 1024);
// The tokens that the sampler lists in shared memory.
constexpr unsigned sample_list_len = by_architecture(1216, 1216, 3072, 3072);
// The 16-byte loads that a thread of the sampler has in flight. With more, registers would spill on RDNA.
constexpr unsigned sample_loads = by_architecture(2, 4, 4, 4);

}  // namespace rocprim_shim::tuning
