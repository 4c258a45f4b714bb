/* Merging. */
#ifndef ROCPRIM_SHIM_MERGE_H
#define ROCPRIM_SHIM_MERGE_H

#include "common.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One input of a merge. */
typedef struct rocprim_shim_merge_input {
    const void* keys;
    const void* values;
    size_t len;
} rocprim_shim_merge_input;

/** A stable merge, in which ties take `first` first. Unsorted input can go out of bounds. The lengths add up
 * to at most `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
rocprim_shim_status rocprim_shim_merge(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       rocprim_shim_type key_type, uint32_t descending,
                                       rocprim_shim_merge_input first, rocprim_shim_merge_input second,
                                       void* keys, void* values, size_t value_size);

#ifdef __cplusplus
}
#endif
#endif
