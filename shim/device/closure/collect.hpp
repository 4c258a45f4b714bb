// The kernel of a chain that gives an output for each index.
#pragma once
#include "device/closure/map.hpp"

namespace rocprim_shim {

namespace closures {

template <class Closure>
__device__ MapItems<Closure, StoreItem<Closure>> collect(size_t len, const Closure& closure) {
    return {len, {closure}, {closure}};
}

}  // namespace closures

SHIM_CLOSURE_KERNEL(collect, size_t)

}  // namespace rocprim_shim
