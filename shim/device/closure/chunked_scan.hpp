// The kernels of a scan within segments. They also take a whole array whose operator is long or wide.
#pragma once
#include "device/closure/fold.hpp"
#include "device/closure/map.hpp"
#include "device/fold/chunked_scan.hpp"

namespace rocprim_shim {

namespace closures {

// For the elements outside every segment.
template <class Closure>
__device__ Map<LoadItem<Closure>, StoreItem<Closure>, 1> pass_through(size_t len, const Closure& closure) {
    return {len, {closure}, {closure}};
}

template <class Closure>
__device__ ChunkedScan<ClosureFold<Closure>> scan_chunks(const ChunksJob& job, const Closure& closure) {
    return {job.chunks_of(closure), job.is_exclusive, closure.identity()};
}

}  // namespace closures

SHIM_CLOSURE_KERNEL(pass_through, size_t)
SHIM_CLOSURE_KERNEL(fold_tails, ChunksJob)
SHIM_CLOSURE_KERNEL(scan_chunks, ChunksJob)

}  // namespace rocprim_shim
