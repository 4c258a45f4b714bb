/* A program may use a GPU from a constructor that runs before the shim's, and from an exit handler that runs
 * after the runtime's. */
#include <stdio.h>
#include <stdlib.h>

#include "rocprim_shim.h"

static const rocprim_shim_queue queue = {0};
static void* memory;

static void check(rocprim_shim_status status) {
    if (status == ROCPRIM_SHIM_OK) return;
    puts(rocprim_shim_last_error());
    exit(1);
}

static void after_main(void) {
    if (rocprim_shim_free(0, memory) != ROCPRIM_SHIM_OK) puts(rocprim_shim_last_error());
}

__attribute__((constructor)) static void before_main(void) {
    atexit(after_main);
    check(rocprim_shim_malloc(0, 3, &memory));
}

int main(void) {
    /* A fill with a value of several different bytes runs a kernel. */
    char text[] = "ran";
    check(rocprim_shim_fill(queue, memory, 1, "RAN", 3));
    check(rocprim_shim_copy(queue, text, memory, 3, ROCPRIM_SHIM_DEVICE_TO_HOST));
    check(rocprim_shim_stream_synchronize(queue));
    printf("the kernel %s; ", text);
}
