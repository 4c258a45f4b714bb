/* Scans and reductions. Each gives the same bits on every run on one device. */
#ifndef ROCPRIM_SHIM_FOLD_H
#define ROCPRIM_SHIM_FOLD_H

#include "column.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One of `rocprim_shim_operators`. */
typedef uint32_t rocprim_shim_operator;
enum rocprim_shim_operators {
    ROCPRIM_SHIM_OP_SUM = 0,
    ROCPRIM_SHIM_OP_PRODUCT = 1,
    ROCPRIM_SHIM_OP_MIN = 2,
    ROCPRIM_SHIM_OP_MAX = 3
};

/** It may be added to the operator of a scan, which then starts from the end of each segment. */
#define ROCPRIM_SHIM_SCAN_REVERSED 256

typedef struct rocprim_shim_fold_args {
    rocprim_shim_operator op;
    rocprim_shim_type input_type;
    /** The input type; or, for a sum or a product, a type that holds every value of it. */
    rocprim_shim_type output_type;
    const void* input;
    void* output;
    size_t len;
    /** Null for the whole input. */
    const rocprim_shim_segments* segments;
} rocprim_shim_fold_args;

/** Inclusive if `initial` is null; else exclusive, from the value of the output type at that host address.
 * `output` holds `len` elements, and may equal `input` if their types are the same. */
rocprim_shim_status rocprim_shim_scan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_fold_args* args, const void* initial);

/** `output` holds one element for each segment. */
rocprim_shim_status rocprim_shim_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_fold_args* args);

/** For min and max: the first winning element of each segment and its index in the segment, of the integer
 * type `index_type`. An empty segment gives the identity, and an index with every bit set. */
rocprim_shim_status rocprim_shim_arg_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                            const rocprim_shim_fold_args* args, void* indices,
                                            rocprim_shim_type index_type);

/** Reduces each element into the element of `output` that its index names, of `bin_count`. An index outside
 * those is left out. The output's old values take part, unless it `overwrites`. `args` has no segments. The
 * indices and the bins are each at most `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
rocprim_shim_status rocprim_shim_reduce_by_index(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 rocprim_shim_numbers indices,
                                                 const rocprim_shim_fold_args* args, size_t bin_count,
                                                 uint32_t overwrites);

#ifdef __cplusplus
}
#endif
#endif
