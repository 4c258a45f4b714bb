// A kernel is a struct. Its fields are the kernel's arguments, its `operator()` is the kernel's code, and its
// `shape` says how to launch it. `launch` in host/launch.hpp queues a kernel on a stream.
#pragma once

#include "device/core/tuning.hpp"

namespace rocprim_shim {

struct LaunchShape {
    unsigned threads = block_threads;
    // The occupancy to compile for on NVIDIA: how many blocks should fit a multiprocessor at once. 0 leaves
    // the occupancy to the compiler.
    unsigned resident_blocks = 0;
    // The size of the kernel's SHIM_LARGE_SHARED array, if it has one.
    size_t large_shared_bytes = 0;
    // Whether a block needs more than 32 KiB of shared memory on every architecture. Only one such block fits
    // an AMD compute unit of 64 KiB, so the launch bounds there ask for one block instead of two.
    bool has_unit_to_itself = false;
};

template <class Kernel>
__global__ void SHIM_LAUNCH_BOUNDS(Kernel::shape) run_kernel(const Kernel kernel) {
    vendor::wait_for_previous_kernel();
    kernel();
}

}  // namespace rocprim_shim
