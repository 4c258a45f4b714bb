/* The distinct keys of an unsorted array. */
#ifndef ROCPRIM_SHIM_UNIQUE_H
#define ROCPRIM_SHIM_UNIQUE_H

#include "column.h"
#include "sort.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Every output has room for an element for each key, or is absent. Only `inverse` is written past the count.
 */
typedef struct rocprim_shim_unique_args {
    /** `sizeof` this struct. */
    size_t struct_size;
    /** With no segments and no bit range, and at most `ROCPRIM_SHIM_SEGMENT_LIMIT` keys. */
    const rocprim_shim_sort_options* order;
    const void* keys;
    /** The key of each run of the sorted keys. */
    void* unique_keys;
    /** Where each of those first occurs. */
    rocprim_shim_results first_indices;
    /** For each key, its position in `unique_keys`. */
    rocprim_shim_results inverse;
    /** How often each occurs. */
    rocprim_shim_results counts;
    /** On the device: how many are distinct. */
    uint64_t* count;
} rocprim_shim_unique_args;

/** Waits where a sort does. */
rocprim_shim_status rocprim_shim_unique(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_unique_args* args);

#ifdef __cplusplus
}
#endif
#endif
