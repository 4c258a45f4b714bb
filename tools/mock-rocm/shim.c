/* Stands in for the shim in ci/checks/layouts. Like the real one, it makes a program need the HIP runtime. */
#include "rocprim_shim/runtime.h"

int hipGetDeviceCount(int* count);

rocprim_shim_status rocprim_shim_device_count(int32_t* count) {
    return hipGetDeviceCount(count) == 0 ? ROCPRIM_SHIM_OK : ROCPRIM_SHIM_RUNTIME_ERROR;
}

const char* rocprim_shim_last_error(void) { return "the mock runtime failed"; }
