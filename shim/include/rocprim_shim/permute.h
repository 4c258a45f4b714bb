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

/** `output[indices[i]] = input[i]`, where the last of repeated indices wins. The indices are trusted, and
 * there are at most `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
rocprim_shim_status rocprim_shim_scatter(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_numbers indices, rocprim_shim_payload payload,
                                         size_t output_len);

/** The output may equal the input. */
rocprim_shim_status rocprim_shim_reverse(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         rocprim_shim_payload payload, size_t len);

#ifdef __cplusplus
}
#endif
#endif
