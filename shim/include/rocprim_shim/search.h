/* Binary search. */
#ifndef ROCPRIM_SHIM_SEARCH_H
#define ROCPRIM_SHIM_SEARCH_H

#include "sort.h"

ROCPRIM_SHIM_BEGIN_C

typedef struct rocprim_shim_search_args {
    rocprim_shim_sort_options order;
    const void* keys;
    rocprim_shim_numbers needles;
    /** These segments must cover the needles. The needles of segment `i` are sought in segment `i`
     * of the keys. */
    const rocprim_shim_segments* needle_segments;
    /** Whether the keys that tie with a needle are counted too. */
    bool finds_upper;
    rocprim_shim_results positions;
    /** Raised by a key that sorts before its predecessor in its segment. The positions are written even so.
     */
    rocprim_shim_alarm alarm;
} rocprim_shim_search_args;

/** Counts, for each needle, the keys that sort before it. Unsorted keys give meaningless counts, but
 * are memory-safe. */
rocprim_shim_status rocprim_shim_search(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_search_args* args);

ROCPRIM_SHIM_END_C
#endif
