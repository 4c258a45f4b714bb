// The Rust crate generates C++ source from a user's closures, and compiles it at run time. This file says
// what that source must define, and how it becomes kernels.
//
// The source defines SHIM_HAS_CLOSURE, includes this file, defines `rocprim_shim::Closure`, and then includes
// this folder's file for its algorithm. The fields of a `Closure` are the user's buffers and host values. A
// `Closure` also has
// - `shape`, a `ClosureShape`;
// - `Item`, the value computed for each index, which is `Packed<shape.item_bytes, 4>`;
// - `load(index)`, which returns an item; and `prefetch(index)`, which prefetches what `load` reads;
// - `store(index, item, segment_begin)`, which writes the outputs;
// - `load_vector(first, items)` and `store_vector(first, items)`, which load and store an array of up to
//   `shape.vector_len` consecutive items. The array's length is a power of two, and divides `first`;
// - `start()`, `combine(left, right)`, `commutes`, `has_float_sum` and `is_reversed`, for scans and
// reductions;
// - `identity()`, for reductions and the scan of chunked_scan.hpp;
// - `pass(index)`, for a scan within segments, which writes the outputs of an element that is in no segment;
// - `Sample`, the type of a histogram's samples;
// - `test(left, right)`, which says whether `left` is kept, or in a sort, whether `left` goes before `right`;
// - for totals, the members that totals.hpp lists.
//
// These functions hold the user's branches and loops, so the lanes of a warp may diverge in them. They use no
// shuffle, barrier or shared memory. A kernel's own shuffles and barriers never depend on where a lane was
// in such a function, and every exchange names all the lanes of its warp.
#pragma once
#include "device/closure/effects.hpp"
#include "device/closure/operations.hpp"
#include "device/closure/tuning.hpp"
#include "device/closure/vector_access.hpp"
#include "device/core/kernel.hpp"

// Defines the kernel `name(parameter, closure)`. It makes a kernel struct of type `Kernel` from the braced
// list in the macro's last argument, and runs that struct. The launch shape comes from a function, since
// hipRTC treats any expression outside a function as host code.
#ifdef SHIM_HAS_CLOSURE
#define SHIM_CLOSURE_KERNEL(name, parameter, Kernel, ...)                  \
    SHIM_FN constexpr LaunchShape name##_shape() { return Kernel::shape; } \
    extern "C" __global__ void SHIM_LAUNCH_BOUNDS(name##_shape())          \
        name(const parameter, const Closure closure) {                     \
        const Kernel kernel = __VA_ARGS__;                                 \
        kernel();                                                          \
    }
#else
#define SHIM_CLOSURE_KERNEL(...)
#endif

namespace rocprim_shim {

// All that the host knows of a closure. The host and the device both work out the size of a tile
// from this shape.
struct ClosureShape {
    // A multiple of 4.
    unsigned item_bytes;
    // The bytes of input that `load` reads at one index.
    unsigned input_bytes;
    // About how many instructions one copy of each of the closure's functions adds to a kernel.
    unsigned cost;
    // The most consecutive elements that can be read or written in one access, in every buffer
    // of the closure.
    unsigned vector_len;

    // The number of items that a thread holds at once. `most` is halved until the items fit the thread's
    // registers, and until the code that is unrolled for each item is quick to compile.
    SHIM_FN constexpr unsigned items_per_thread(unsigned most, unsigned bytes_each) const {
        unsigned items = most;
        while (items > 1 && (items * bytes_each > tuning::closure_thread_bytes ||
                             items * cost > tuning::closure_unrolled_cost))
            items /= 2;
        return items;
    }
};

// A closure with totals overloads its functions for each stage on this type.
template <unsigned Number>
struct StageNumber {};

template <bool Commutes, bool HasFloatSum>
struct StageFacts {
    static constexpr bool commutes = Commutes;
    static constexpr bool has_float_sum = HasFloatSum;
};

}  // namespace rocprim_shim
