// Queuing our kernels.
#pragma once
#include "call.hpp"
#include "device/core/kernel.hpp"
#include "device/core/map.hpp"
#include "kernel_launch.hpp"

namespace rocprim_shim {

// Checks the size of the grid, and returns whether to launch. In a dry run, a launch does only this check.
inline bool is_to_be_launched(const Call& call, size_t blocks, LaunchShape shape) {
    require(blocks <= max_grid_threads / shape.threads, "the input is too long for one launch");
    return !call.is_dry_run() && blocks != 0;
}

// The one place where a built-in kernel of ours is launched.
template <class Kernel>
void launch(Call& call, size_t blocks, const Kernel& kernel) {
    if (is_to_be_launched(call, blocks, Kernel::shape))
        vendor::launch_kernel(kernel, unsigned(blocks), call.stream());
}

// The number of compute units in the current device, or on NVIDIA the number of multiprocessors.
size_t compute_units();

// The grid of a kernel with a grid-stride loop: a block for each `tile` elements, but at most `limit`.
inline size_t blocks_for(size_t len, size_t tile, size_t limit = max_blocks) {
    return lesser(divide_up(len, tile), limit);
}

// Like `blocks_for`, with a limit of `blocks_per_unit` blocks for each compute unit.
inline size_t blocks_to_fill(size_t len, size_t tile, size_t blocks_per_unit) {
    return blocks_for(len, tile, blocks_per_unit * compute_units());
}

// Queues `store(i, load(i))` for each i below `len`.
template <class Load, class Store>
void map(Call& call, size_t len, Load load, Store store) {
    launch(call, blocks_for(len, map_tile), Map<Load, Store>{len, load, store});
}

// The tile of a `ForEach` whose body has work for this many indices.
inline unsigned for_each_tile_len(size_t tasks) {
    const size_t threads_to_fill = tuning::for_each_blocks_per_unit * compute_units() * block_threads;
    const size_t items = lesser<size_t>(greater<size_t>(tasks / threads_to_fill, 1), tuning::map_items);
    return unsigned(items * block_threads);
}

// Queues `body(i)` for each i below `len`. The body may have work for only one in `indices_per_task`.
template <class Body>
void for_each(Call& call, size_t len, Body body, size_t indices_per_task = 1) {
    const unsigned tile_len = for_each_tile_len(len / indices_per_task);
    launch(call, blocks_for(len, tile_len), ForEach<Body>{len, tile_len, body});
}

}  // namespace rocprim_shim
