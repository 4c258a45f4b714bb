// The GPU architectures between which a tuning constant can differ.
//
// On AMD, every tile size and block size leaves room for two workgroups on a compute unit, which
// `ci/checks/rtc` checks. The AMD sizes have not been timed. The NVIDIA sizes were chosen on an H100.
#pragma once
#include "device/core/basics.hpp"

// Host code and device code must agree on the constants, so a build uses the constants of one architecture. A
// build for several targets uses whichever of their architectures comes first in `Architecture`, since its
// sizes fit all of the targets.
#ifndef SHIM_ARCHITECTURE
#define SHIM_ARCHITECTURE Rdna
#endif

namespace rocprim_shim {

enum class Architecture {
    // gfx10 and later. A compute unit has 64 KiB of LDS, and runs 1024 threads.
    Rdna,
    // gfx9. A compute unit has 64 KiB of LDS, and runs 2048 threads.
    Cdna,
    // gfx950. A compute unit has 160 KiB of LDS.
    Cdna4,
    Nvidia
};

constexpr Architecture architecture = vendor::is_amd ? Architecture::SHIM_ARCHITECTURE : Architecture::Nvidia;

template <class T>
SHIM_FN constexpr T by_architecture(T rdna, T cdna, T cdna4, T nvidia) {
    switch (architecture) {
    case Architecture::Rdna: return rdna;
    case Architecture::Cdna: return cdna;
    case Architecture::Cdna4: return cdna4;
    default: return nvidia;
    }
}

}  // namespace rocprim_shim
