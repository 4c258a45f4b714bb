/* Selection, and runs of equal keys. */
#ifndef ROCPRIM_SHIM_SELECT_H
#define ROCPRIM_SHIM_SELECT_H

#include "column.h"
#include "fold.h"

#ifdef __cplusplus
extern "C" {
#endif

/** How an element compares with a scalar. A test is the sum of the outcomes that pass it. */
enum rocprim_shim_outcomes {
    ROCPRIM_SHIM_LESS = 1,
    ROCPRIM_SHIM_EQUAL = 2,
    ROCPRIM_SHIM_GREATER = 4,
    /** One of the two is a NaN. */
    ROCPRIM_SHIM_UNORDERED = 8,
    /** In place of a comparison: the element is the first of a run of keys that a sort would tie. */
    ROCPRIM_SHIM_RUN_START = 16
};

/** Every output has room for `tested.len` elements, or is absent. Past the count it is not written. */
typedef struct rocprim_shim_select_args {
    /** At most `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
    rocprim_shim_numbers tested;
    uint32_t passing;
    /** The scalar's bits. */
    uint64_t scalar;
    /** Nonzero to write the rest of the payload, in order, after what passed. */
    uint32_t partition;
    rocprim_shim_payload payload;
    /** For runs: each one's key, with +0 for a run of zeros. */
    void* keys;
    /** The indices of what passed. */
    rocprim_shim_results indices;
    /** For runs: each one's length. */
    rocprim_shim_results lengths;
    /** On the device: how many passed. */
    uint64_t* count;
} rocprim_shim_select_args;

rocprim_shim_status rocprim_shim_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_select_args* args);

/** As `rocprim_shim_scan`, starting again at each run of `keys`. `args` has no segments. */
rocprim_shim_status rocprim_shim_scan_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                             rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                             const void* initial);

/** As `rocprim_shim_reduce`, for each run of `keys`. `args` has no segments. The other outputs are as for a
 * selection. */
rocprim_shim_status rocprim_shim_reduce_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                               void* unique_keys, uint64_t* count);

#ifdef __cplusplus
}
#endif
#endif
