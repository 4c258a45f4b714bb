/* Stands in for libamdhip64 in ci/checks/layouts. It counts MOCK_GPUS. */
#include <stdlib.h>

int hipGetDeviceCount(int* count) {
    const char* text = getenv("MOCK_GPUS");
    *count = text ? atoi(text) : 0;
    return 0;
}
