// The tuning constants that every kernel uses. Each family of kernels has a tuning.hpp with its
// own constants.
//
// A tuning constant is chosen for speed. No tuning constant changes a result, except that the sizes in a scan
// or a reduction set the order in which floats are added. A kernel asserts the limits that it puts on its
// constants. The thresholds that can be tuned for a card are run-time data, in host/thresholds.cpp.
//
// The kernels have been timed only on an H100. The constants' names use two terms:
// - A unit is a compute unit on AMD, and a multiprocessor on NVIDIA.
// - `resident_blocks` is the target occupancy: how many blocks should fit a unit at once. The target caps a
//   kernel's registers. On AMD the target is two blocks, where the shared memory allows.
#pragma once

#include "device/core/architecture.hpp"

namespace rocprim_shim {

// The threads in a block, unless a kernel has a constant of its own for that.
constexpr unsigned block_threads = 256;

}  // namespace rocprim_shim

namespace rocprim_shim::tuning {

// The items that each thread of `Map` takes from a tile, which is how many loads the thread has in flight.
constexpr unsigned map_items = 8;
// A thread of `ForEach` takes its items one after another. So a thread gets a second item only once each unit
// has this many blocks, which fill the unit.
constexpr size_t for_each_blocks_per_unit = 8;
// In `CopyElement`, one thread copies an element of up to `copy_bytes_for_one_thread`. Several threads share
// a wider element, and each copies about `copy_words_per_part` words.
constexpr size_t copy_bytes_for_one_thread = 16;
constexpr size_t copy_words_per_part = 2;

}  // namespace rocprim_shim::tuning
