// A closure's items, stored at their own indices.
#pragma once
#include "device/closure/closure.hpp"
#include "device/core/map.hpp"

namespace rocprim_shim {

template <class Closure>
struct LoadItem {
    Closure closure;
    __device__ auto operator()(size_t i) const { return closure.load(i); }
};

template <class Closure>
struct StoreItem {
    Closure closure;
    __device__ void operator()(size_t i, const typename Closure::Item& item) const {
        closure.store(i, item, 0);
    }
};

SHIM_FN constexpr unsigned map_items_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::map_items, shape.item_bytes);
}

template <class Closure, class Store>
using MapItems = Map<LoadItem<Closure>, Store, map_items_of(Closure::shape), MapLoad::Pure>;

}  // namespace rocprim_shim
