/* Order checks and binary search. */
#ifndef ROCPRIM_SHIM_SEARCH_H
#define ROCPRIM_SHIM_SEARCH_H

#include "column.h"
#include "sort.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Sets the host's `first` to the first index whose key sorts before the one before it in its segment, or to
 * `SIZE_MAX`. Waits. */
rocprim_shim_status rocprim_shim_first_unsorted(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_sort_options* options, const void* keys,
                                                size_t* first);

/** For each needle, how many keys sort before it; or with `upper`, do not sort after it. The needles of
 * segment `i` of `needle_segments`, which must cover them, are sought in segment `i` of the keys. Unsorted
 * keys give meaningless counts, and are safe. */
rocprim_shim_status rocprim_shim_search(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_sort_options* options, const void* keys,
                                        rocprim_shim_numbers needles,
                                        const rocprim_shim_segments* needle_segments, uint32_t upper,
                                        rocprim_shim_results positions);

#ifdef __cplusplus
}
#endif
#endif
