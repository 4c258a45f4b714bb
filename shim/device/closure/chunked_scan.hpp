// The kernels of a closure's scan, when the operator has long code or a wide accumulator.
#pragma once
#include "device/block/chunked_scan.hpp"
#include "device/closure/fold.hpp"
#include "device/closure/pass_through.hpp"

namespace rocprim_shim {

SHIM_FN constexpr unsigned chunked_scan_items_of(ClosureShape shape) {
    return shape.items_per_thread(chunked_scan_items(shape.item_bytes), shape.item_bytes);
}

template <class Closure>
using ScanItemChunks = ChunkedScan<ClosureFold<Closure>, chunked_scan_items_of(Closure::shape)>;

SHIM_CLOSURE_KERNEL(fold_tails, ChunksJob job, ReduceTails<ClosureFold<Closure>>, {job.chunks_of(closure)})
SHIM_CLOSURE_KERNEL(scan_chunks, ChunksJob job, ScanItemChunks<Closure>,
                    {job.chunks_of(closure), job.is_exclusive, closure.start()})

}  // namespace rocprim_shim
