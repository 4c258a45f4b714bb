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

/** Every output has room for `tested.len` elements, or is absent. Past the count it is not written.
 * The payload's output may be its input, and `keys` may be the tested elements. */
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

typedef struct rocprim_shim_runs_args {
    /** `sizeof` this struct. */
    size_t struct_size;
    /** Its test is `ROCPRIM_SHIM_RUN_START`, and its count may be null. */
    const rocprim_shim_select_args* select;
    /** Nonzero if all NaNs are one key. Their run has the key of its first. */
    uint32_t nans_are_equal;
    /** Null for the whole. Each starts a run, and an element outside them is in none. */
    const rocprim_shim_segments* segments;
    /** The number of runs in each segment, or absent. */
    rocprim_shim_results runs_per_segment;
} rocprim_shim_runs_args;

/** As `rocprim_shim_select` of runs, with more options. */
rocprim_shim_status rocprim_shim_runs(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_runs_args* args);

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
