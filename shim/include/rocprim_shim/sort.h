/* Sorts. */
#ifndef ROCPRIM_SHIM_SORT_H
#define ROCPRIM_SHIM_SORT_H

#include "segments.h"

#ifdef __cplusplus
extern "C" {
#endif

/** One of `rocprim_shim_methods`. All give the same bytes. Where a method does not apply, a radix sort runs.
 */
typedef uint32_t rocprim_shim_method;
enum rocprim_shim_methods {
    ROCPRIM_SHIM_METHOD_AUTO = 0,
    ROCPRIM_SHIM_METHOD_RADIX = 1,
    ROCPRIM_SHIM_METHOD_MERGE = 2,
    /** Sorting networks on tiles, and merges of those. Segments with offsets need a plan. */
    ROCPRIM_SHIM_METHOD_NETWORK = 3,
    /** For 16-bit keys with no values. */
    ROCPRIM_SHIM_METHOD_COUNTING = 4,
    /** For 64-bit integers: skips the bits that no key uses. Waits, unless under graph capture. */
    ROCPRIM_SHIM_METHOD_PREFIX = 5,
    /** A radix sort of each row in turn. */
    ROCPRIM_SHIM_METHOD_ROW_BY_ROW = 6,
    /** For top-k: selects without sorting. Elsewhere it is `ROCPRIM_SHIM_METHOD_AUTO`. */
    ROCPRIM_SHIM_METHOD_SELECT = 7,
    /** For 32-bit and 64-bit keys: splits them by their values into parts that fit shared memory. */
    ROCPRIM_SHIM_METHOD_DISTRIBUTION = 8
};

typedef struct rocprim_shim_sort_options {
    rocprim_shim_type key_type;
    rocprim_shim_method method;
    uint32_t descending;
    /** The key bits to order by. For floats, all of them. */
    uint32_t begin_bit;
    uint32_t end_bit;
    size_t len;
    /** Null to sort the whole. */
    const rocprim_shim_segments* segments;
    /** Null, or the plan of those segments. */
    const rocprim_shim_plan* plan;
} rocprim_shim_sort_options;

/** The keys or the values of a sort. */
typedef struct rocprim_shim_sort_buffers {
    const void* input;
    /** May equal `input`, for both keys and values or for neither. */
    void* output;
    /** Null, or a buffer of the same size that the sort may overwrite; then the scratch does not hold a copy
     * of the data. Give it for both keys and values or for neither. */
    void* spare;
} rocprim_shim_sort_buffers;

/** A stable sort. Values are opaque, need no alignment, and are absent if `value_size` is 0.
 *
 * Unless under graph capture, it may wait: for 64-bit keys, where the method is or becomes
 * `ROCPRIM_SHIM_METHOD_PREFIX`; and from ROCm 6.2 on, within segments. */
rocprim_shim_status rocprim_shim_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_sort_options* options,
                                      rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                      size_t value_size);

/** Writes the indices, from the start of each segment, that would sort the keys. The segments must cover the
 * keys, and every index must fit the integer type `index_type`. Waits where a sort does. */
rocprim_shim_status rocprim_shim_argsort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_sort_options* options, const void* keys,
                                         void* indices, rocprim_shim_type index_type);

/** The method that `rocprim_shim_sort` takes with these arguments, outside a graph capture. It is
 * `ROCPRIM_SHIM_METHOD_AUTO` if there is nothing to sort. Nothing is queued, and no buffer is touched. */
rocprim_shim_status rocprim_shim_sort_method(rocprim_shim_queue queue,
                                             const rocprim_shim_sort_options* options,
                                             rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                             size_t value_size, rocprim_shim_method* method);

/** The same for `rocprim_shim_argsort`. */
rocprim_shim_status rocprim_shim_argsort_method(rocprim_shim_queue queue,
                                                const rocprim_shim_sort_options* options, const void* keys,
                                                void* indices, rocprim_shim_type index_type,
                                                rocprim_shim_method* method);

#ifdef __cplusplus
}
#endif
#endif
