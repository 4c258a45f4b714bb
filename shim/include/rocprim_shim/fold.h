/* Scans and reductions. Each gives the same bits on every run on one device. */
#ifndef ROCPRIM_SHIM_FOLD_H
#define ROCPRIM_SHIM_FOLD_H

#include "common.h"

ROCPRIM_SHIM_BEGIN_C

/** One of `rocprim_shim_operators`. */
typedef uint32_t rocprim_shim_operator;
enum rocprim_shim_operators {
    ROCPRIM_SHIM_OP_SUM = 0,
    ROCPRIM_SHIM_OP_PRODUCT = 1,
    ROCPRIM_SHIM_OP_MIN = 2,
    ROCPRIM_SHIM_OP_MAX = 3
};

/** What every scan and reduction takes. */
typedef struct rocprim_shim_fold {
    rocprim_shim_operator op;
    rocprim_shim_type input_type;
    /** The input type; or, for a sum or a product, a type that holds every value of the input type. */
    rocprim_shim_type output_type;
    const void* input;
    void* output;
    size_t len;
    /** Null to treat the whole input as one segment. A scan or a reduction by key or by index takes
     * no segments. */
    const rocprim_shim_segments* segments;
} rocprim_shim_fold;

/** A row-major array of `outer` x `len` x `inner` elements, which is folded along its middle axis. A call
 * that has no such axis has an `inner` of 0. A call that has an axis takes no segments and no keys. */
typedef struct rocprim_shim_axis {
    size_t outer;
    size_t len;
    size_t inner;
} rocprim_shim_axis;

typedef struct rocprim_shim_scan_args {
    /** `fold.output` holds `len` elements. It may equal `fold.input` if their types are the same. */
    rocprim_shim_fold fold;
    /** Null for an inclusive scan. For an exclusive scan, the host address of the initial value, which has
     * the output type. */
    const void* initial;
    /** Whether the scan starts from the end of each segment. */
    bool is_reversed;
    /** Unless `keys.data` is null, the scan starts again at each run of equal keys. */
    rocprim_shim_numbers keys;
    /** Whether all NaNs among the keys are one key. */
    bool nans_are_equal;
    rocprim_shim_axis axis;
} rocprim_shim_scan_args;

rocprim_shim_status rocprim_shim_scan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_scan_args* args);

typedef struct rocprim_shim_reduce_args {
    /** `fold.output` holds one element for each segment. */
    rocprim_shim_fold fold;
    /** Optional, for a min or a max: the index of the first least or greatest element in each segment. An
     * empty segment gives an index with every bit set. */
    rocprim_shim_results indices;
    /** With an axis, there are `outer` x `inner` results, and an index counts along the axis. */
    rocprim_shim_axis axis;
} rocprim_shim_reduce_args;

rocprim_shim_status rocprim_shim_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_reduce_args* args);

typedef struct rocprim_shim_reduce_by_key_args {
    /** `fold.output` has room for `len` elements. Only the first `*count` are written. */
    rocprim_shim_fold fold;
    rocprim_shim_numbers keys;
    /** Whether all NaNs among the keys are one key. */
    bool nans_are_equal;
    /** Receives the key of each run. It has room for `len` keys, and only the first `*count` are written. */
    void* run_keys;
    /** On the device: receives the number of runs. */
    uint64_t* count;
} rocprim_shim_reduce_by_key_args;

/** Reduces each run of equal keys. */
rocprim_shim_status rocprim_shim_reduce_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               const rocprim_shim_reduce_by_key_args* args);

typedef struct rocprim_shim_reduce_by_index_args {
    /** `fold.output` holds `bin_count` rows. */
    rocprim_shim_fold fold;
    /** The number of elements in a row of the input or of the output. It is 1 for plain elements. */
    size_t width;
    /** The bin of each input row. There may be at most `ROCPRIM_SHIM_SEGMENT_LIMIT` indices. */
    rocprim_shim_numbers indices;
    /** At most `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
    size_t bin_count;
    /** Whether the output's old values are left out of the reduction. Only for a `width` of 1. */
    bool overwrites;
} rocprim_shim_reduce_by_index_args;

/** Reduces each row into the bin that its index names, column by column. A row whose index is outside
 * `0..bin_count` is ignored. */
rocprim_shim_status rocprim_shim_reduce_by_index(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_reduce_by_index_args* args);

ROCPRIM_SHIM_END_C
#endif
