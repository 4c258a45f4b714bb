// Computes: the outputs for each index.
// Method: a map over runs of items. The few items after the last whole run get a thread each.
// Shared memory and barriers: none.
#pragma once
#include "device/closure/closure.hpp"
#include "device/core/map.hpp"

namespace rocprim_shim {

// The items that a thread holds.
SHIM_FN constexpr unsigned collect_items_of(ClosureShape shape) {
    const unsigned most = greater(tuning::map_items, tuning::closure_map_runs * shape.run_len);
    return shape.items_per_thread(most, shape.item_bytes);
}

template <class Closure>
struct CollectItems {
    static constexpr LaunchShape shape = {};
    size_t len;
    Closure closure;

    static constexpr unsigned items = collect_items_of(Closure::shape);
    static constexpr unsigned run_len = lesser(Closure::shape.run_len, items);
    using Items = Run<typename Closure::Item, run_len>;

    struct LoadRun {
        const Closure& closure;
        __device__ Items operator()(size_t run) const {
            Items loaded;
            closure.load_run(run * run_len, loaded.at);
            return loaded;
        }
    };

    struct StoreRun {
        const Closure& closure;
        __device__ void operator()(size_t run, const Items& loaded) const {
            closure.store_run(run * run_len, loaded.at);
        }
    };

    __device__ void operator()() const {
        const size_t runs = len / run_len;
        Map<LoadRun, StoreRun, items / run_len, MapLoad::Pure>{runs, {closure}, {closure}}();
        if constexpr (run_len > 1) {
            const size_t index = runs * run_len + threadIdx.x;
            if (blockIdx.x == 0 && index < len) closure.store(index, closure.load(index), 0);
        }
    }
};

namespace closures {

template <class Closure>
__device__ CollectItems<Closure> collect(size_t len, const Closure& closure) {
    return {len, closure};
}

}  // namespace closures

SHIM_CLOSURE_KERNEL(collect, size_t)

}  // namespace rocprim_shim
