/* Moving elements without reading them as numbers. */
#ifndef ROCPRIM_SHIM_MOVEMENT_H
#define ROCPRIM_SHIM_MOVEMENT_H

#include "common.h"

ROCPRIM_SHIM_BEGIN_C

typedef struct rocprim_shim_first_out_of_range_args {
    rocprim_shim_numbers indices;
    size_t len;
    /** Optional: a segment for each index. The segment's length then takes the place of `len`. */
    const rocprim_shim_segments* segments;
    rocprim_shim_verdict verdict;
} rocprim_shim_first_out_of_range_args;

/** Looks for an index outside `0..len`. */
rocprim_shim_status rocprim_shim_first_out_of_range(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                    const rocprim_shim_first_out_of_range_args* args);

typedef struct rocprim_shim_gather_args {
    rocprim_shim_numbers indices;
    rocprim_shim_payload payload;
    size_t input_len;
    /** On the host. An index outside `0..input_len` gives an element made of copies of these bytes. If
     * `fallback_size` is 0, such an index gives zeros. */
    const void* fallback;
    size_t fallback_size;
    /** Raised by an index outside `0..input_len`. */
    rocprim_shim_alarm alarm;
} rocprim_shim_gather_args;

/** `output[i] = input[indices[i]]`. */
rocprim_shim_status rocprim_shim_gather(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_gather_args* args);

typedef struct rocprim_shim_scatter_args {
    /** At most `ROCPRIM_SHIM_SEGMENT_LIMIT` indices. */
    rocprim_shim_numbers indices;
    rocprim_shim_payload payload;
    size_t output_len;
    /** An index outside `0..output_len` raises the alarm, and the output is then left unchanged. With no
     * alarm, only that index is ignored. */
    rocprim_shim_alarm alarm;
} rocprim_shim_scatter_args;

/** `output[indices[i]] = input[i]`, where the last of repeated indices wins. */
rocprim_shim_status rocprim_shim_scatter(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_scatter_args* args);

typedef struct rocprim_shim_invert_args {
    rocprim_shim_numbers permutation;
    rocprim_shim_results inverse;
} rocprim_shim_invert_args;

/** `inverse[permutation[i]] = i`. An index that is out of range is ignored, and a repeated index gives its
 * first position. An element of `inverse` that no index names has every bit set. */
rocprim_shim_status rocprim_shim_invert(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_invert_args* args);

typedef struct rocprim_shim_repeat_args {
    const rocprim_shim_segments* segments;
    rocprim_shim_payload payload;
} rocprim_shim_repeat_args;

/** Fills segment `i` of the output with element `i` of the input. */
rocprim_shim_status rocprim_shim_repeat(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_repeat_args* args);

typedef struct rocprim_shim_reverse_args {
    /** `payload.output` may equal `payload.input`. */
    rocprim_shim_payload payload;
    size_t len;
} rocprim_shim_reverse_args;

rocprim_shim_status rocprim_shim_reverse(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_reverse_args* args);

/** A batch of row-major matrices. All steps are in bytes. */
typedef struct rocprim_shim_matrices {
    /** The address of the first part of the first element. Only the output's data is written. */
    void* data;
    /** The step from an element's first part to its second part, if elements have two parts. */
    ptrdiff_t part_step;
    size_t element_step;
    size_t row_step;
    size_t matrix_step;
} rocprim_shim_matrices;

typedef struct rocprim_shim_transpose_args {
    /** The shape of an input matrix. */
    size_t rows;
    size_t columns;
    /** The number of matrices. */
    size_t batch;
    /** An element has 1 or 2 parts of this many bytes. */
    size_t part_size;
    size_t parts;
    rocprim_shim_matrices input;
    rocprim_shim_matrices output;
} rocprim_shim_transpose_args;

/** Moves element (r, c) of each input matrix to (c, r) of its output matrix. No two outputs may overlap. */
rocprim_shim_status rocprim_shim_transpose(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           const rocprim_shim_transpose_args* args);

ROCPRIM_SHIM_END_C
#endif
