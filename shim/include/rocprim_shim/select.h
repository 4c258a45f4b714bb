/* Selection, runs of equal keys, and distinct keys.
 *
 * Each call takes at most `ROCPRIM_SHIM_SEGMENT_LIMIT` elements. Each output is optional and has room for
 * every element. An output is not written past the count, unless its comment says so. */
#ifndef ROCPRIM_SHIM_SELECT_H
#define ROCPRIM_SHIM_SELECT_H

#include "sort.h"

ROCPRIM_SHIM_BEGIN_C

/** How an element compares with a scalar. A test is the sum of the outcomes that pass it. */
enum rocprim_shim_outcomes {
    ROCPRIM_SHIM_LESS = 1,
    ROCPRIM_SHIM_EQUAL = 2,
    ROCPRIM_SHIM_GREATER = 4,
    /** The element or the scalar is a NaN. */
    ROCPRIM_SHIM_UNORDERED = 8
};

typedef struct rocprim_shim_select_args {
    rocprim_shim_numbers tested;
    /** The sum of the outcomes that pass. */
    uint32_t passing;
    /** The scalar's bits. */
    uint64_t scalar;
    /** Whether the elements that fail the test are also written, in order, after the elements that pass. */
    bool partitions;
    /** `payload.output` may equal `payload.input`. */
    rocprim_shim_payload payload;
    /** The indices of the elements that passed. */
    rocprim_shim_results indices;
    /** On the device: the number of elements that passed. */
    uint64_t* count;
} rocprim_shim_select_args;

/** Keeps element `i` of the payload if element `i` of `tested` passes. The kept elements stay in order. */
rocprim_shim_status rocprim_shim_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_select_args* args);

typedef struct rocprim_shim_runs_args {
    rocprim_shim_numbers keys;
    /** Whether all NaNs are one key. A run of NaNs then has the bits of its first NaN. */
    bool nans_are_equal;
    /** Null to treat all the keys as one segment. Each segment starts a run, and an element outside the
     * segments is in no run. */
    const rocprim_shim_segments* segments;
    /** The output receives the payload's element at the start of each run. The output may equal the input. */
    rocprim_shim_payload payload;
    /** The key of each run, with +0 for a run of zeros. This output may equal `keys.data`. */
    void* run_keys;
    /** Where each run starts. */
    rocprim_shim_results starts;
    rocprim_shim_results lengths;
    /** The number of runs in each segment. */
    rocprim_shim_results runs_per_segment;
    /** On the device: the number of runs. */
    uint64_t* count;
} rocprim_shim_runs_args;

/** Finds the runs of consecutive keys that a sort would tie. */
rocprim_shim_status rocprim_shim_runs(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_runs_args* args);

typedef struct rocprim_shim_unique_args {
    /** The order must have no segments and no bit range. */
    rocprim_shim_sort_options order;
    const void* keys;
    /** The distinct keys, sorted. */
    void* unique_keys;
    /** Where each distinct key first occurs. */
    rocprim_shim_results first_indices;
    /** For each input key, its position in `unique_keys`. This output is written in full, past
     * the count too. */
    rocprim_shim_results inverse;
    /** How often each distinct key occurs. */
    rocprim_shim_results counts;
    /** On the device, and not optional: the number of distinct keys. */
    uint64_t* count;
} rocprim_shim_unique_args;

/** Finds the distinct keys of an unsorted array. Waits for the device in the same cases as a sort. */
rocprim_shim_status rocprim_shim_unique(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_unique_args* args);

ROCPRIM_SHIM_END_C
#endif
