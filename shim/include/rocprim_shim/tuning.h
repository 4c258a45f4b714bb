/* Where `ROCPRIM_SHIM_METHOD_AUTO` leaves the vendor's call for another method. It changes no result. */
#ifndef ROCPRIM_SHIM_TUNING_H
#define ROCPRIM_SHIM_TUNING_H

#include "sort.h"

#ifdef __cplusplus
extern "C" {
#endif

/** From `first` to `last`, with both. It is empty if `first` is the greater. */
typedef struct rocprim_shim_range {
    uint64_t first;
    uint64_t last;
} rocprim_shim_range;

/** A path that is taken where some measure of the job, such as its length, is within a range. */
typedef struct rocprim_shim_choice {
    const char* name;
    /** The path's method, or `ROCPRIM_SHIM_METHOD_AUTO` if it is no sort. */
    rocprim_shim_method method;
    rocprim_shim_range built_in;
    /** No tuning takes the path outside this. */
    rocprim_shim_range allowed;
} rocprim_shim_choice;

/** Never null; valid for the life of the program. A later release may have other choices, in another order.
 */
const rocprim_shim_choice* rocprim_shim_choices(size_t* count);

typedef struct rocprim_shim_tuning_options {
    /** `sizeof` this struct. */
    size_t struct_size;
    /** A range for each of the first `count` choices. The others keep their built-in ones. */
    const rocprim_shim_range* ranges;
    size_t count;
    /** Bit `i` is set if the path of choice `i` gives wrong results on this GPU. It then never runs, and nor
     * does its method, even by name. */
    uint64_t barred;
} rocprim_shim_tuning_options;

/** This thread's later calls take these options, or with null the built-in ones. The ranges are not copied:
 * they must stay as they are until the thread calls this again. A call's scratch depends on the options. */
void rocprim_shim_use_tuning(const rocprim_shim_tuning_options* options);

#ifdef __cplusplus
}
#endif
#endif
