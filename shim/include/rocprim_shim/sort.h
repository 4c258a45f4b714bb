/* Sorts, and the merge of sorted arrays. */
#ifndef ROCPRIM_SHIM_SORT_H
#define ROCPRIM_SHIM_SORT_H

#include "segments.h"

ROCPRIM_SHIM_BEGIN_C

/** One of `rocprim_shim_methods`. All methods give the same bytes. Where a method does not apply, a
 * radix sort runs. */
typedef uint32_t rocprim_shim_method;
enum rocprim_shim_methods {
    ROCPRIM_SHIM_METHOD_AUTO = 0,
    ROCPRIM_SHIM_METHOD_RADIX = 1,
    ROCPRIM_SHIM_METHOD_MERGE = 2,
    /** Sorting networks on tiles, and then merges of the sorted tiles. Segments with offsets need a plan. */
    ROCPRIM_SHIM_METHOD_NETWORK = 3,
    /** For a whole array of 8-bit or 16-bit keys. */
    ROCPRIM_SHIM_METHOD_COUNTING = 4,
    /** For a whole array of up to a few million keys: splits it once, between splitters from a sample. */
    ROCPRIM_SHIM_METHOD_SAMPLE_SORT = 5,
    /** A sort of each row in turn, as a whole array. */
    ROCPRIM_SHIM_METHOD_ROW_BY_ROW = 6,
    /** For top-k: selects without sorting. In other calls this method means `ROCPRIM_SHIM_METHOD_AUTO`. */
    ROCPRIM_SHIM_METHOD_SELECT = 7,
    /** For 32-bit and 64-bit keys: splits them by their values into parts that fit shared memory. */
    ROCPRIM_SHIM_METHOD_DISTRIBUTION = 8
};

typedef struct rocprim_shim_sort_options {
    rocprim_shim_type key_type;
    rocprim_shim_method method;
    bool descending;
    /** Whether all NaNs tie and come after every number, in a descending order too. With this option, a sort
     * that moves float keys takes at most `ROCPRIM_SHIM_SEGMENT_LIMIT` keys. */
    bool nans_last;
    /** The key bits to order by. For floats, the range must include every bit. */
    uint32_t begin_bit;
    uint32_t end_bit;
    size_t len;
    /** Null to sort the whole array. */
    const rocprim_shim_segments* segments;
    /** Null, or the plan of `segments`. */
    const rocprim_shim_plan* plan;
    /** Null, or a host address. The dry run of a sort, an argsort or a top-k writes there the method that the
     * call takes outside a graph capture, or `ROCPRIM_SHIM_METHOD_AUTO` if there is nothing to sort. */
    rocprim_shim_method* chosen_method;
} rocprim_shim_sort_options;

/** The keys or the values of a sort. */
typedef struct rocprim_shim_sort_buffers {
    const void* input;
    /** May equal `input`, for both keys and values or for neither. */
    void* output;
    /** Null, or a buffer of the same size that the sort may overwrite, as the other half of a double buffer.
     * The scratch then does not hold a copy of the data. Give a spare for both keys and values or
     * for neither. */
    void* spare;
} rocprim_shim_sort_buffers;

/** A stable sort. Values are opaque, need no alignment, and are absent if `value_size` is 0.
 *
 * From ROCm 6.2 on, a sort within segments may wait for the device, unless under graph capture. */
rocprim_shim_status rocprim_shim_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_sort_options* options,
                                      rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                      size_t value_size);

typedef struct rocprim_shim_argsort_args {
    /** `order.segments` must cover the keys. */
    rocprim_shim_sort_options order;
    const void* keys;
    /** Every index must fit the type. */
    rocprim_shim_results indices;
} rocprim_shim_argsort_args;

/** Writes the indices, from the start of each segment, that would sort the keys. Waits for the device in the
 * same cases as a sort. */
rocprim_shim_status rocprim_shim_argsort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_argsort_args* args);

typedef struct rocprim_shim_first_unsorted_args {
    rocprim_shim_sort_options order;
    const void* keys;
    rocprim_shim_verdict verdict;
} rocprim_shim_first_unsorted_args;

/** Looks for a key that sorts before its predecessor in its segment. */
rocprim_shim_status rocprim_shim_first_unsorted(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_first_unsorted_args* args);

/** One input of a merge. */
typedef struct rocprim_shim_merge_input {
    const void* keys;
    const void* values;
    size_t len;
} rocprim_shim_merge_input;

typedef struct rocprim_shim_merge_args {
    rocprim_shim_type key_type;
    bool descending;
    bool nans_last;
    /** The lengths of the two inputs add up to at most `ROCPRIM_SHIM_SEGMENT_LIMIT`. */
    rocprim_shim_merge_input first;
    rocprim_shim_merge_input second;
    void* keys;
    void* values;
    /** The bytes in a value, or 0 if there are no values. */
    size_t value_size;
} rocprim_shim_merge_args;

/** A stable merge, in which a key of `first` comes before an equal key of `second`. Unsorted inputs are
 * memory-safe: each output is then some element of the inputs. */
rocprim_shim_status rocprim_shim_merge(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       const rocprim_shim_merge_args* args);

ROCPRIM_SHIM_END_C
#endif
