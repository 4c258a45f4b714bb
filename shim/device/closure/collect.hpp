// Computes: a closure's outputs for each index.
// Method: a map over vectors of items. The few items after the last whole vector get a thread each.
// Shared memory and barriers: none.
#pragma once
#include "device/closure/closure.hpp"
#include "device/closure/tuning.hpp"
#include "device/core/map.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

// The number of items that a thread holds.
SHIM_FN constexpr unsigned collect_items_of(ClosureShape shape) {
    const unsigned most = greater(tuning::map_items, tuning::closure_map_vectors * shape.vector_len);
    return shape.items_per_thread(most, shape.item_bytes);
}

template <class Closure>
struct CollectItems {
    static constexpr LaunchShape shape = {};
    size_t len;
    Closure closure;

    static constexpr unsigned items = collect_items_of(Closure::shape);
    static constexpr unsigned vector_len = lesser(Closure::shape.vector_len, items);
    using Items = ElementVector<typename Closure::Item, vector_len>;

    __device__ void operator()() const {
        const auto load = [&](size_t vector) {
            Items loaded;
            closure.load_vector(vector * vector_len, loaded.at);
            return loaded;
        };
        const auto store = [&](size_t vector, const Items& loaded) {
            closure.store_vector(vector * vector_len, loaded.at);
        };
        const size_t vectors = len / vector_len;
        Map<decltype(load), decltype(store), items / vector_len, MapLoad::Pure>{vectors, load, store}();
        if constexpr (vector_len > 1) {
            const size_t index = vectors * vector_len + threadIdx.x;
            if (blockIdx.x == 0 && index < len) closure.store(index, closure.load(index), 0);
        }
    }
};

SHIM_CLOSURE_KERNEL(collect, size_t len, CollectItems<Closure>, {len, closure})

}  // namespace rocprim_shim
