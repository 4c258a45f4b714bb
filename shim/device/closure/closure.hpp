// What the source that is made from a user's closures must define, and how kernels are made of it.
//
// That source defines SHIM_HAS_CLOSURE, includes this file, defines `rocprim_shim::Closure`, and includes the
// file of this folder for its algorithm. A `Closure` has the user's buffers and host values as its fields,
// and
// - `shape`, a `ClosureShape`; and `Item`, which is `Packed<shape.item_bytes, 4>`;
// - `load(index)`, which gives an item; and `prefetch(index)`, which hints at the memory that that reads;
// - `store(index, item, segment_begin)`, which writes the outputs;
// - `load_run(first, items)` and `store_run(first, items)`, which do the same for an array of up to
//   `shape.run_len` items, whose length is a power of two and divides `first`;
// - `start()`, `combine(left, right)`, `commutes` and `has_float_sum`, for scans and reductions;
// - `identity()`, for reductions and the scan of chunked_scan.hpp;
// - for a scan within segments, `pass(index)`, which writes the outputs of an element that is in none;
// - `Sample`, for a histogram;
// - `test(left, right)`: whether the first item is kept, or for a sort, whether it goes before the second.
#pragma once
#include "device/closure/operations.hpp"
#include "device/closure/runs.hpp"
#include "device/core/kernel.hpp"

// Defines the kernel `name`, which runs what `closures::name(job, closure)` gives. Its shape comes from a
// function, since hipRTC takes any expression outside one for host code.
#ifdef SHIM_HAS_CLOSURE
#define SHIM_CLOSURE_KERNEL(name, Job)                            \
    SHIM_FN constexpr LaunchShape name##_shape() {                \
        return decltype(closures::name(Job{}, Closure{}))::shape; \
    }                                                             \
    extern "C" __global__ void SHIM_LAUNCH_BOUNDS(name##_shape()) \
        name(const Job job, const Closure closure) {              \
        closures::name(job, closure)();                           \
    }
#else
#define SHIM_CLOSURE_KERNEL(name, Job)
#endif

namespace rocprim_shim {

// All that the host knows of a closure. Both sides work out the size of a tile from it.
struct ClosureShape {
    // A multiple of 4.
    unsigned item_bytes;
    // What `load` reads at its index.
    unsigned input_bytes;
    // About how many instructions one copy of each of its functions adds to a kernel.
    unsigned cost;
    // The most consecutive elements that each of its buffers can give or take in one access.
    unsigned run_len;

    // The items that a thread holds at once: `most`, halved until they fit its registers, and until the code
    // that is repeated for each is quick to compile.
    SHIM_FN constexpr unsigned items_per_thread(unsigned most, unsigned bytes_each) const {
        unsigned items = most;
        while (items > 1 && (items * bytes_each > tuning::closure_thread_bytes ||
                             items * cost > tuning::closure_unrolled_cost))
            items /= 2;
        return items;
    }
};

// For a kernel with a look-back: this block hints at the inputs of a later tile.
template <unsigned TileLen, class Closure>
__device__ void prefetch_inputs(const Closure& closure, size_t tile_begin, size_t len) {
    const size_t index = tile_begin + threadIdx.x * (TileLen / block_threads);
    if (index < len) closure.prefetch(index);
}

}  // namespace rocprim_shim
