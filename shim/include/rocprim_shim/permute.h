/* Moving elements. */
#ifndef ROCPRIM_SHIM_PERMUTE_H
#define ROCPRIM_SHIM_PERMUTE_H

#include "column.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Sets the host's `first` to the position of the first integer outside `0..len`, or to `SIZE_MAX`. Waits. */
rocprim_shim_status rocprim_shim_first_out_of_range(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                    rocprim_shim_numbers indices, size_t len, size_t* first);

/** `output[i] = input[indices[i]]`. The indices are trusted. */
rocprim_shim_status rocprim_shim_gather(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        rocprim_shim_numbers indices, rocprim_shim_payload payload);

/** `output[indices[i]] = input[i]`, where the last of repeated indices wins. An index outside
 * `0..output_len` is left out. There are at most `ROCPRIM_SHIM_SEGMENT_LIMIT` indices. */
rocprim_shim_status rocprim_shim_scatter(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_numbers indices, rocprim_shim_payload payload,
                                         size_t output_len);

/** A gather whose indices are not trusted. One outside `0..input_len` gives an element made of copies of the
 * host's `fallback`. */
rocprim_shim_status rocprim_shim_gather_or(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           rocprim_shim_numbers indices, rocprim_shim_payload payload,
                                           size_t input_len, const void* fallback, size_t fallback_size);

/** `inverse[permutation[i]] = i`. An index outside the permutation is left out, and a repeated one gives its
 * first position. An element that no index names has every bit set. */
rocprim_shim_status rocprim_shim_invert(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        rocprim_shim_numbers permutation, rocprim_shim_results inverse);

/** Fills segment `i` of the output with element `i` of the input. */
rocprim_shim_status rocprim_shim_repeat(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_segments* segments, rocprim_shim_payload payload);

/** The output may equal the input. */
rocprim_shim_status rocprim_shim_reverse(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_payload payload, size_t len);

#ifdef __cplusplus
}
#endif
#endif
