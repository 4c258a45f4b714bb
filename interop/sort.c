/* Sorts through the C header alone. It needs no GPU compiler; docs/interop.md has the command. */
#include <stdio.h>
#include <stdlib.h>

#include "rocprim_shim.h"

static void check(rocprim_shim_status status) {
    if (status == ROCPRIM_SHIM_OK) return;
    fprintf(stderr, "%s\n", rocprim_shim_last_error());
    exit(1);
}

int main(void) {
    uint32_t keys[] = {30, 10, 40, 20};
    rocprim_shim_queue queue = {0};
    rocprim_shim_scratch scratch = {0};
    rocprim_shim_sort_options options = {.key_type = ROCPRIM_SHIM_U32, .end_bit = 32, .len = 4};
    rocprim_shim_sort_buffers in_place = {0}, no_values = {0};
    int32_t devices = 0;

    if (rocprim_shim_abi_version() != ROCPRIM_SHIM_ABI_VERSION)
        return fputs("the library is not this header's\n", stderr), 1;
    check(rocprim_shim_device_count(&devices));
    if (devices == 0) return fputs("there is no device\n", stderr), 1;
    check(rocprim_shim_device_check(queue.device));
    check(rocprim_shim_stream_create(queue.device, &queue.stream));
    check(rocprim_shim_malloc(queue.device, sizeof keys, &in_place.output));
    in_place.input = in_place.output;
    check(rocprim_shim_copy(queue, in_place.output, keys, sizeof keys, ROCPRIM_SHIM_HOST_TO_DEVICE));

    /* With no scratch, a call says how much it needs. */
    rocprim_shim_status status = rocprim_shim_sort(queue, &scratch, &options, in_place, no_values, 0);
    if (status != ROCPRIM_SHIM_NEEDS_SCRATCH) check(status);
    scratch.bytes = scratch.needed;
    check(rocprim_shim_malloc(queue.device, scratch.bytes, &scratch.data));
    check(rocprim_shim_sort(queue, &scratch, &options, in_place, no_values, 0));

    check(rocprim_shim_copy(queue, keys, in_place.output, sizeof keys, ROCPRIM_SHIM_DEVICE_TO_HOST));
    check(rocprim_shim_stream_synchronize(queue));
    printf("%u %u %u %u\n", keys[0], keys[1], keys[2], keys[3]);

    check(rocprim_shim_free(queue.device, scratch.data));
    check(rocprim_shim_free(queue.device, in_place.output));
    check(rocprim_shim_stream_destroy(queue));
    return 0;
}
