// The kernels of a closure's reduction.
#pragma once
#include "device/closure/fold.hpp"
#include "device/fold/chunked_reduce.hpp"

namespace rocprim_shim {

SHIM_CLOSURE_KERNEL(fold_tails, ChunksJob job, ReduceTails<ClosureFold<Closure>>, {job.chunks_of(closure)})
SHIM_CLOSURE_KERNEL(reduce_chunks, ChunksJob job, ChunkedReduce<ClosureFold<Closure>>,
                    {job.chunks_of(closure)})

}  // namespace rocprim_shim
