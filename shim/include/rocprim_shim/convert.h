/* Conversions and arithmetic on each element. */
#ifndef ROCPRIM_SHIM_CONVERT_H
#define ROCPRIM_SHIM_CONVERT_H

#include "common.h"

ROCPRIM_SHIM_BEGIN_C

typedef struct rocprim_shim_cast_args {
    /** If `input.data` is null, input element `i` is the number `i`, as a `uint64_t`. */
    rocprim_shim_numbers input;
    /** The output may have any type. */
    rocprim_shim_results output;
} rocprim_shim_cast_args;

/** Converts as Rust's `as` does, rounding once. A NaN becomes the canonical NaN. */
rocprim_shim_status rocprim_shim_cast(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_cast_args* args);

/** One of `rocprim_shim_functions`. `DIVIDE` and `EXP` are only for floats. */
typedef uint32_t rocprim_shim_function;
enum rocprim_shim_functions {
    ROCPRIM_SHIM_FUNCTION_ADD = 0,
    ROCPRIM_SHIM_FUNCTION_SUBTRACT = 1,
    ROCPRIM_SHIM_FUNCTION_MULTIPLY = 2,
    ROCPRIM_SHIM_FUNCTION_DIVIDE = 3,
    ROCPRIM_SHIM_FUNCTION_EXP = 4
};

typedef struct rocprim_shim_apply_args {
    rocprim_shim_function function;
    rocprim_shim_numbers left;
    /** One element for each element of `left`, or with segments, one for each segment. The two inputs
     * may overlap. */
    const void* right;
    /** Null if there are no segments. */
    const rocprim_shim_segments* segments;
    /** The output may equal `left.data`. With no segments, the output may overlap `right`. */
    void* output;
} rocprim_shim_apply_args;

/** `output[i] = f(left[i], right[i])`. With segments the result is `f(left[i], right[segment])`, or `left[i]`
 * for an element in no segment. Integers wrap, and a NaN result is the canonical NaN. */
rocprim_shim_status rocprim_shim_apply(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       const rocprim_shim_apply_args* args);

ROCPRIM_SHIM_END_C
#endif
