// An algorithm that takes more scratch than its dry run counted must fail, even if the block has room.
#include <cstdio>

#include "host/call.hpp"
#include "rocprim_shim/runtime.h"

namespace {

// Nothing is queued, so the scratch is never touched.
rocprim_shim_status take(size_t counted, size_t real) {
    rocprim_shim_scratch scratch = {reinterpret_cast<void*>(4096), 1 << 20, 0};
    return rocprim_shim::run(
        {}, &scratch, [&](rocprim_shim::Call& call) { call.take(call.is_dry_run() ? counted : real); });
}

}  // namespace

int main() {
    if (take(1000, 1000) != ROCPRIM_SHIM_OK) return 1;
    if (take(1000, 1001) != ROCPRIM_SHIM_RUNTIME_ERROR) return 2;
    std::printf("refused, as it should be: %s\n", rocprim_shim_last_error());
}
