/* Transposition. */
#ifndef ROCPRIM_SHIM_TRANSPOSE_H
#define ROCPRIM_SHIM_TRANSPOSE_H

#include "common.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Matrices in rows. All distances are in bytes. */
typedef struct rocprim_shim_matrices {
    /** Of the first part of the first element. It is written only if it is the output. */
    void* data;
    /** To an element's second part, if it has one. */
    ptrdiff_t part_step;
    size_t element_step;
    size_t row_step;
    size_t matrix_step;
} rocprim_shim_matrices;

typedef struct rocprim_shim_transpose_args {
    /** Of an input matrix. */
    size_t rows;
    size_t columns;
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

#ifdef __cplusplus
}
#endif
#endif
