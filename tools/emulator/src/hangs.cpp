// The kernels of rocPRIM that are reported to hang on some GPUs. No emulated block ever waits for one that
// has not started, so the launch of such a kernel ends the program instead.
#include <string_view>
#include <utility>

#include "runtime.h"

void simt::refuse_known_hang(const char* kernel) {
    if (HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= 702) return;
    constexpr std::string_view gpu = SIMT_ARCH;
    const auto name_holds = [&](const char* text) {
        return std::string_view(kernel).find(text) != std::string_view::npos;
    };
    const bool looks_back = name_holds("lookback") || name_holds("onesweep");
    // The merges have kernels of that name too, but set up no look-back.
    thread_local bool last_looked_back = false;
    const bool partitions = std::exchange(last_looked_back, looks_back) && name_holds("partition_kernel");
    if ((gpu == "gfx942" && looks_back) || (gpu == "gfx1151" && partitions))
        fatal("rocPRIM's look-back or partition can hang on this GPU");
}
