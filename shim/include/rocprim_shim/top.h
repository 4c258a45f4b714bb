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

#ifdef __cplusplus
}
#endif
#endif
