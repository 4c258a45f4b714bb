// The kernel of a closure's scan of a whole array.
#pragma once
#include "device/closure/fold.hpp"
#include "device/fold/single_pass_scan.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// The number of items that a thread holds.
SHIM_FN constexpr unsigned scan_items_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::single_pass_vectors * shape.vector_len, shape.item_bytes);
}

struct SinglePassJob {
    size_t len;
    // The zeroed memory of the `LookBack`.
    AtomicU64* memory;
    // How far ahead of its tile a block prefetches, in elements.
    size_t prefetch_distance;
    bool is_exclusive;
};

// The loads and stores of `SinglePassScan`. A lane has one vector of items in each round, so that access to
// each of the closure's buffers coalesces.
template <class Closure>
struct ClosureScanData {
    static constexpr unsigned thread_items = scan_items_of(Closure::shape);
    static constexpr unsigned width = lesser(Closure::shape.vector_len, thread_items);
    using Item = typename Closure::Item;
    using Layout = ScanLayout<Item, thread_items / width, width>;
    using Items = typename Layout::Items;
    Closure closure;
    size_t len;

    __device__ void prefetch_tile(size_t begin) const {
        prefetch_inputs<Layout::tile_len>(closure, begin, len);
    }

    // Positions past the end repeat the last item, which changes no result that is stored.
    __device__ void load(size_t first, bool is_full, Items (&items)[Layout::rounds]) const {
        if (width > 1 && is_full) {
#pragma unroll
            for (unsigned k = 0; k < Layout::rounds; ++k)
                closure.load_vector(first + k * Layout::round_len, items[k].at);
            return;
        }
#pragma unroll
        for (unsigned k = 0; k < Layout::rounds; ++k) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j)
                items[k].at[j] = closure.load(lesser(first + k * Layout::round_len + j, len - 1));
        }
    }

    __device__ void store(size_t first, bool is_full, const Items (&items)[Layout::rounds]) const {
        if (width > 1 && is_full) {
#pragma unroll
            for (unsigned k = 0; k < Layout::rounds; ++k)
                closure.store_vector(first + k * Layout::round_len, items[k].at);
            return;
        }
#pragma unroll
        for (unsigned k = 0; k < Layout::rounds; ++k) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j) {
                const size_t index = first + k * Layout::round_len + j;
                if (index < len) closure.store(index, items[k].at[j], 0);
            }
        }
    }
};

template <class Closure>
using ScanAllItems = SinglePassScan<ClosureScanData<Closure>, ClosureFold<Closure>>;

SHIM_CLOSURE_KERNEL(
    scan, SinglePassJob job, ScanAllItems<Closure>,
    {{closure, job.len}, {closure}, job.is_exclusive, closure.start(), {job.memory}, job.prefetch_distance})

}  // namespace rocprim_shim
