// The kernels of a closure's reduction.
#pragma once
#include "device/closure/fold.hpp"
#include "device/fold/chunked_reduce.hpp"

namespace rocprim_shim {

namespace closures {

template <class Closure>
__device__ ChunkedReduce<ClosureFold<Closure>> reduce_chunks(const ChunksJob& job, const Closure& closure) {
    return {job.chunks_of(closure)};
}

}  // namespace closures

SHIM_CLOSURE_KERNEL(fold_tails, ChunksJob)
SHIM_CLOSURE_KERNEL(reduce_chunks, ChunksJob)

}  // namespace rocprim_shim
