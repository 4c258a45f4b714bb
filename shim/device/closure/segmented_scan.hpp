// The kernels of a closure's scan within segments, by look-back. They are used when the operator has short
// code and a narrow accumulator, or when the accumulator holds a float sum.
#pragma once
#include "device/closure/fold.hpp"
#include "device/closure/pass_through.hpp"
#include "device/fold/segmented_scan.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// The number of items that a thread holds.
SHIM_FN constexpr unsigned segmented_scan_items_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::look_back_scan_items, shape.item_bytes);
}

struct SegmentedScanJob {
    Segments segments;
    // The zeroed memory of the `LookBack`.
    AtomicU64* memory;
    bool is_exclusive;
};

template <class Closure>
using ScanItemSegments = SegmentedScan<ClosureFold<Closure>, segmented_scan_items_of(Closure::shape)>;

SHIM_CLOSURE_KERNEL(
    scan_segments, SegmentedScanJob job, ScanItemSegments<Closure>,
    {{closure}, job.segments, Closure::is_reversed, job.is_exclusive, closure.start(), {job.memory}})

}  // namespace rocprim_shim
