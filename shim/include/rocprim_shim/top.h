/* Top-k. */
#ifndef ROCPRIM_SHIM_TOP_H
#define ROCPRIM_SHIM_TOP_H

#include "sort.h"

ROCPRIM_SHIM_BEGIN_C

typedef struct rocprim_shim_top_args {
    /** The sort whose results are wanted. `order.chosen_method` receives `ROCPRIM_SHIM_METHOD_SELECT`, or the
     * sort's method if the call falls back to sorting. */
    rocprim_shim_sort_options order;
    const void* keys;
    /** The results of a segment are the `count` keys from position `first` of its stable sort. */
    size_t first;
    size_t count;
    /** Optional: a position for each segment, which takes the place of `first`. `first` must then be 0, and
     * `count` must be 1. A position outside its segment gives padding. */
    rocprim_shim_numbers positions;
    /** Whether a segment may be shorter than `first + count`. Segments with unknown lengths always may. Each
     * result past the end of a segment has a zero key, and an index with every bit set. */
    bool is_padded;
    void* top_keys;
    /** The results' indices in their segments. */
    rocprim_shim_results indices;
} rocprim_shim_top_args;

/** Writes each segment's results. May wait for the device in the same cases as a sort. */
rocprim_shim_status rocprim_shim_top(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                     const rocprim_shim_top_args* args);

ROCPRIM_SHIM_END_C
#endif
