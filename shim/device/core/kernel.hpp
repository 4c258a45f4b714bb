// What a kernel is: a struct whose fields are its arguments, whose `operator()` is its code, and whose
// `shape` says how it is launched. `launch` in host/launch.hpp queues one.
#pragma once
#include "device/tuning.hpp"

namespace rocprim_shim {

struct LaunchShape {
    unsigned threads = block_threads;
    // How many blocks should fit a multiprocessor at once. 0 leaves that to the compiler.
    unsigned resident_blocks = 0;
    // The size of the kernel's SHIM_LARGE_SHARED array, if it has one.
    size_t large_shared_bytes = 0;
    // Whether it needs more than half of 64 KiB of shared memory, on every architecture.
    bool has_unit_to_itself = false;
};

template <class Kernel>
__global__ void SHIM_LAUNCH_BOUNDS(Kernel::shape) run_kernel(const Kernel kernel) {
    kernel();
}

}  // namespace rocprim_shim
