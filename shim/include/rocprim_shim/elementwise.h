/* Conversions and arithmetic on each element. */
#ifndef ROCPRIM_SHIM_ELEMENTWISE_H
#define ROCPRIM_SHIM_ELEMENTWISE_H

#include "column.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Converts to any type as Rust's `as` does, rounding once; a NaN becomes the canonical one. With null
 * `input.data`, element `i` of the input is the `uint64_t` `i`. */
rocprim_shim_status rocprim_shim_cast(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      rocprim_shim_numbers input, rocprim_shim_results output);

/** One of `rocprim_shim_functions`. The last two are for floats. */
typedef uint32_t rocprim_shim_function;
enum rocprim_shim_functions {
    ROCPRIM_SHIM_FUNCTION_ADD = 0,
    ROCPRIM_SHIM_FUNCTION_SUBTRACT = 1,
    ROCPRIM_SHIM_FUNCTION_MULTIPLY = 2,
    ROCPRIM_SHIM_FUNCTION_DIVIDE = 3,
    ROCPRIM_SHIM_FUNCTION_EXP = 4
};

/** `output[i] = f(left[i], right[i])`; or with segments, `f(left[i], right[segment])`, and `left[i]` outside
 * them. `output` may equal `left.data`, and the inputs may overlap. With no segments, `right` may overlap
 * `output`. Integers wrap, and a NaN is canonical. */
rocprim_shim_status rocprim_shim_apply(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       rocprim_shim_function function, rocprim_shim_numbers left,
                                       const void* right, const rocprim_shim_segments* segments,
                                       void* output);

#ifdef __cplusplus
}
#endif
#endif
