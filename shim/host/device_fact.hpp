// A cache for facts about the current device that are slow to query. In some releases of HIP, the device's
// properties are such a fact.
#pragma once
#include "failure.hpp"

namespace rocprim_shim {

// Returns `query(device)` for the current device. Each thread caches the answer until its current device
// changes. Every lambda has a distinct type, and so gets a cache of its own.
template <class Query>
auto fact_of_current_device(Query query) {
    thread_local int known_device = -1;
    thread_local decltype(query(0)) fact = {};
    int device = 0;
    check(GPU(GetDevice)(&device));
    if (device != known_device) {
        fact = query(device);
        known_device = device;
    }
    return fact;
}

}  // namespace rocprim_shim
