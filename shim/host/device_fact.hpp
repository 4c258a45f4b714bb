// Facts about the current device that are slow to get, as its properties are in some releases of HIP.
#pragma once
#include "failure.hpp"

namespace rocprim_shim {

// Gives `query(device)`. A thread asks again only when its current device has changed. Each lambda has a type
// of its own, and so its own memory of the answer.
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
