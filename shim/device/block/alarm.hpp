// Telling the host that an input is bad, with no copy from the device.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// A word of pinned host memory, which the host reads after its next wait. Any number of threads may raise it.
struct Alarm {
    // Null if the caller wants no alarm.
    AtomicU64* word;

    SHIM_FN static Alarm at(uint64_t* word) { return {reinterpret_cast<AtomicU64*>(word)}; }

    __device__ void raise() const {
        if (word) vendor::store_relaxed(word, 1);
    }
};

}  // namespace rocprim_shim
