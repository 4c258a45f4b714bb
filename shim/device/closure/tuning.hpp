// The tuning constants of closures. core/tuning.hpp defines the terms in their names.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim::tuning {

// The most bytes of items that a thread holds in registers, which is as many as in the built-in
// single-pass scan.
constexpr unsigned closure_thread_bytes = 128;
// A closure's code is unrolled for each item that a thread holds. This limits the total `ClosureShape::cost`
// of the copies.
constexpr unsigned closure_unrolled_cost = 768;
// The kernels of a reduction have about this many copies of the closure's code for each load in flight.
constexpr unsigned closure_reduce_copies = 4;
// In a map of narrow elements, a thread has this many vectors of each input in flight. That is as many bytes
// as `map_items` elements of 4 bytes.
constexpr unsigned closure_map_vectors = 2;
// The most items that a thread holds in a chain with totals.
constexpr unsigned closure_totals_items = 8;
// A thread holds only this many items if the job then has at most `closure_totals_threads_per_unit` threads
// for each unit. Such a job is bound by the latency of one thread.
constexpr unsigned closure_totals_few_items = 2;
constexpr size_t closure_totals_threads_per_unit = 2048;
// The most items, and the most bytes of items, that a thread of the merge sort holds. With these limits, two
// tiles fit 64 KiB of shared memory.
constexpr unsigned closure_merge_items = 9;
constexpr unsigned closure_merge_bytes = 108;

// ---- Sizes that differ by architecture: RDNA, CDNA, CDNA 4 and NVIDIA.

// The most threads that share a segment of a chain with totals. Two such blocks must fit an AMD compute unit.
constexpr unsigned closure_totals_threads = by_architecture(512, 1024, 1024, 1024);

}  // namespace rocprim_shim::tuning
