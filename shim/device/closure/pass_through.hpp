// In a scan within segments, this kernel handles the elements that are in no segment. It writes every output,
// and the scan then overwrites the outputs that are in segments.
#pragma once
#include "device/closure/closure.hpp"
#include "device/core/map.hpp"

namespace rocprim_shim {

template <class Closure>
struct PassItem {
    Closure closure;
    __device__ void operator()(size_t i) const { closure.pass(i); }
};

SHIM_CLOSURE_KERNEL(pass_through, size_t len, ForEach<PassItem<Closure>>, {len, map_tile, {closure}})

}  // namespace rocprim_shim
