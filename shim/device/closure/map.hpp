// A `Map` over a closure's items.
#pragma once
#include "device/closure/closure.hpp"
#include "device/core/map.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

template <class Closure>
struct LoadItem {
    Closure closure;
    __device__ auto operator()(size_t i) const { return closure.load(i); }
};

SHIM_FN constexpr unsigned map_items_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::map_items, shape.item_bytes);
}

template <class Closure, class Store>
using MapItems = Map<LoadItem<Closure>, Store, map_items_of(Closure::shape), MapLoad::Pure>;

}  // namespace rocprim_shim
