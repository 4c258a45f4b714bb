/* Typed and untyped buffers, as arguments. */
#ifndef ROCPRIM_SHIM_COLUMN_H
#define ROCPRIM_SHIM_COLUMN_H

#include "common.h"

#ifdef __cplusplus
extern "C" {
#endif

/** It may be added to the `key_type` of a sort's options, or of a merge. All NaNs then tie, and come after
 * every number, descending too. A sort that moves such keys takes at most `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
#define ROCPRIM_SHIM_NANS_LAST 256

/** `len` numbers. */
typedef struct rocprim_shim_numbers {
    const void* data;
    size_t len;
    rocprim_shim_type type;
} rocprim_shim_numbers;

/** Room for results of an integer type, or of any type where a function says so. */
typedef struct rocprim_shim_results {
    void* data;
    rocprim_shim_type type;
} rocprim_shim_results;

/** Opaque elements of `size` bytes that move from one buffer to another. They need no alignment, and are
 * absent if `size` is 0. */
typedef struct rocprim_shim_payload {
    const void* input;
    void* output;
    size_t size;
} rocprim_shim_payload;

#ifdef __cplusplus
}
#endif
#endif
