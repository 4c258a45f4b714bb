/* The thresholds at which `ROCPRIM_SHIM_METHOD_AUTO` leaves the vendor's call for another path. No threshold
 * changes a result. */
#ifndef ROCPRIM_SHIM_THRESHOLDS_H
#define ROCPRIM_SHIM_THRESHOLDS_H

#include "sort.h"

ROCPRIM_SHIM_BEGIN_C

/** The numbers from `first` to `last`, inclusive. The range is empty if `first` is greater than `last`. */
typedef struct rocprim_shim_range {
    uint64_t first;
    uint64_t last;
} rocprim_shim_range;

/** A path is taken where some measure of the job, such as its length, is within a range. */
typedef struct rocprim_shim_threshold {
    const char* name;
    /** The path's method, or `ROCPRIM_SHIM_METHOD_AUTO` if the path is not a sort. */
    rocprim_shim_method method;
    rocprim_shim_range built_in;
} rocprim_shim_threshold;

/** Lists the thresholds of a build. All builds have the same names, in the same order. The list is never
 * null, and is valid for the life of the program. A later release may have other thresholds, in another
 * order. */
const rocprim_shim_threshold* rocprim_shim_list_thresholds(size_t build, size_t* count);

/** Tuned ranges, which a `rocprim_shim_queue` uses in place of the built-in ranges. They can change how much
 * scratch a call needs. */
typedef struct rocprim_shim_thresholds {
    /** A range for each threshold, in the order of `rocprim_shim_list_thresholds`. */
    const rocprim_shim_range* ranges;
    /** Bit `i` is set if the path of threshold `i` gives wrong results on this GPU. That path then never
     * runs, and nor does its method, even if the caller asks for that method. */
    uint64_t barred;
} rocprim_shim_thresholds;

ROCPRIM_SHIM_END_C
#endif
