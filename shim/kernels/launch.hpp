// Launches of kernels that choose their own shape.
#pragma once
#include "kernel.hpp"
#include "support/call.hpp"

namespace rocprim_shim::kernels {

// The base of such a kernel. `Blocks` should fit a multiprocessor at once.
template <unsigned Blocks, unsigned Threads = block_threads, size_t LargeSharedBytes = 0>
struct Shape {
    static constexpr unsigned blocks = Blocks, threads = Threads;
    static constexpr size_t large_shared_bytes = LargeSharedBytes;
};

template <class Body>
__global__ void SHIM_LAUNCH_BOUNDS(Body::threads, Body::blocks) run_shaped_kernel(const Body body) {
    body();
}

template <class Body>
void launch(Call& call, size_t blocks, const Body& body) {
    require(blocks <= max_blocks * block_threads / Body::threads, "the input is too long for one launch");
    if (call.rehearsal() || blocks == 0) return;
    size_t bytes = Body::large_shared_bytes;
    if (bytes) check(vendor::allow_large_shared(run_shaped_kernel<Body>, bytes));
    run_shaped_kernel<<<dim3(unsigned(blocks)), dim3(Body::threads), bytes, call.stream()>>>(body);
    check(GPU(GetLastError)());
}

}  // namespace rocprim_shim::kernels
