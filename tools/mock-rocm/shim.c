/* Stands in for AMD's half of the shim in ci/checks/layouts, beneath the real shim/dispatch. With
 * MOCK_DRIVER, the kernel's driver has a GPU. */
#include <stdlib.h>

#include "rocprim_shim/runtime.h"

int hipGetDeviceCount(int* count);

rocprim_shim_status rocprim_shim_device_count(int32_t* count) {
    return hipGetDeviceCount(count) == 0 ? ROCPRIM_SHIM_OK : ROCPRIM_SHIM_RUNTIME_ERROR;
}

const char* rocprim_shim_last_error(void) { return "the mock runtime failed"; }

/* No real runtime has this version, so the loader cannot find another. */
const rocprim_shim_build_info* rocprim_shim_build(size_t build) {
    static const rocprim_shim_build_info info = {.platform_version = {99, 0}};
    return build == 0 ? &info : NULL;
}

bool rocprim_shim_driver_has_gpu(void) { return getenv("MOCK_DRIVER") != NULL; }
