/* Stands in for libamdhip64 in ci/checks/layouts. It counts MOCK_GPUS, or else the GPUS that it was built
 * with. */
#include <stdlib.h>

int hipGetDeviceCount(int* count) {
    const char* text = getenv("MOCK_GPUS");
    *count = text ? atoi(text) : GPUS;
    return 0;
}
