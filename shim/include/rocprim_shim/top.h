/* Top-k. */
#ifndef ROCPRIM_SHIM_TOP_H
#define ROCPRIM_SHIM_TOP_H

#include "column.h"
#include "sort.h"

#ifdef __cplusplus
extern "C" {
#endif

/** For each segment, the `count` keys from position `first` of its stable sort, and their indices in the
 * segment. No segment may be shorter than `first + count`. May wait where a sort does. */
rocprim_shim_status rocprim_shim_top(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                     const rocprim_shim_sort_options* options, const void* keys, size_t first,
                                     size_t count, void* best, rocprim_shim_results indices);

/** The same for segments of any length. A result that a segment lacks has a zero key, and an index with every
 * bit set. */
rocprim_shim_status rocprim_shim_top_padded(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                            const rocprim_shim_sort_options* options, const void* keys,
                                            size_t first, size_t count, void* best,
                                            rocprim_shim_results indices);

/** As `rocprim_shim_sort_method`, for `rocprim_shim_top`: `ROCPRIM_SHIM_METHOD_SELECT`, or the method of the
 * sort that it comes down to. */
rocprim_shim_status rocprim_shim_top_method(rocprim_shim_queue queue,
                                            const rocprim_shim_sort_options* options, size_t first,
                                            size_t count, rocprim_shim_method* method);

#ifdef __cplusplus
}
#endif
#endif
