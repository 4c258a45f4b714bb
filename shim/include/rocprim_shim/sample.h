/* Drawing a token from each row of logits. */
#ifndef ROCPRIM_SHIM_SAMPLE_H
#define ROCPRIM_SHIM_SAMPLE_H

#include "common.h"

ROCPRIM_SHIM_BEGIN_C

/** A sampling option, which may differ from row to row. */
typedef struct rocprim_shim_setting {
    /** On the device, a value for each row; or null. */
    const void* values;
    /** If `values` is null, the bits of the one value that all rows use. */
    uint64_t bits;
} rocprim_shim_setting;

/** The Rust type `Sample` documents the rules. A value outside its range is clamped, and a NaN turns its
 * option off. */
typedef struct rocprim_shim_sample_args {
    /** Floats of 16 or 32 bits. */
    rocprim_shim_numbers logits;
    /** Null if the logits are one row. No row may be longer than `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
    const rocprim_shim_segments* rows;
    /** The next three options are floats. `temperature` and `top_p` are off at 1, and `min_p` is off at 0. */
    rocprim_shim_setting temperature;
    rocprim_shim_setting top_p;
    rocprim_shim_setting min_p;
    /** A `uint32_t`, which is off at 0. */
    rocprim_shim_setting top_k;
    /** A random number in [0, 1) for each row. If null, the numbers are generated from `seed` and `counter`,
     * which are `uint64_t`s. */
    const float* draws;
    rocprim_shim_setting seed;
    rocprim_shim_setting counter;
    /** For each row, the position of its token; or `UINT32_MAX` if no token has any weight. */
    uint32_t* tokens;
    /** If this is not null, no token is drawn. It receives each logit's chance of being drawn, which is 0
     * outside the rows. */
    float* probabilities;
} rocprim_shim_sample_args;

rocprim_shim_status rocprim_shim_sample(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_sample_args* args);

ROCPRIM_SHIM_END_C
#endif
