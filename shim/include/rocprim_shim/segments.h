/* Making segments from offsets or lengths, and binning them by length. */
#ifndef ROCPRIM_SHIM_SEGMENTS_H
#define ROCPRIM_SHIM_SEGMENTS_H

#include "common.h"

ROCPRIM_SHIM_BEGIN_C

#define ROCPRIM_SHIM_PLAN_BINS 32

/** The number of entries in each bin of a plan. */
typedef struct rocprim_shim_plan_sizes {
    uint32_t entries[ROCPRIM_SHIM_PLAN_BINS];
} rocprim_shim_plan_sizes;

/** A plan lists segments by bins of similar length, for sorting. Only segments with offsets have a plan. */
typedef struct rocprim_shim_plan {
    /** Copied from the segments' `rocprim_shim_import_summary`. */
    rocprim_shim_plan_sizes bins;
    /** Device memory, aligned, with 8 bytes for each entry of each bin. */
    void* entries;
} rocprim_shim_plan;

typedef struct rocprim_shim_import_summary {
    /** The first segment that is negative, reversed, out of order or past the limit; `UINT32_MAX` if all are
     * valid. The other fields are meaningful only if all segments are valid. */
    uint32_t first_invalid;
    uint32_t shortest;
    uint32_t longest;
    uint32_t covered;
    uint32_t extent;
    rocprim_shim_plan_sizes bins;
} rocprim_shim_import_summary;

typedef struct rocprim_shim_segments_import_args {
    /** An integer type of 32 or 64 bits. */
    rocprim_shim_type type;
    /** At least 1. */
    size_t count;
    /** `count` offsets each. The two arrays may overlap. */
    const void* begins;
    const void* ends;
    /** `count` offsets each. `ends_out` may be `begins_out + 1` if `ends` is one element after `begins`. */
    uint32_t* begins_out;
    uint32_t* ends_out;
    /** On the host. */
    rocprim_shim_import_summary* summary;
} rocprim_shim_segments_import_args;

/** Checks untrusted offsets and copies them to the form that the algorithms read. Waits for the device. */
rocprim_shim_status rocprim_shim_segments_import(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_segments_import_args* args);

typedef struct rocprim_shim_segments_plan_args {
    /** The segments must come from `rocprim_shim_segments_import`. */
    const rocprim_shim_segments* segments;
    rocprim_shim_plan plan;
} rocprim_shim_segments_plan_args;

/** Writes the plan's entries. */
rocprim_shim_status rocprim_shim_segments_plan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               const rocprim_shim_segments_plan_args* args);

typedef struct rocprim_shim_segments_set_lengths_args {
    /** Untrusted integers of 32 or 64 bits. A length that would take the total past `capacity`
     * is cut short. */
    rocprim_shim_numbers lengths;
    size_t capacity;
    uint32_t* begins;
    uint32_t* ends;
    /** On the device: becomes 1 if a length was cut short, and 0 if none was. */
    uint32_t* has_overflowed;
} rocprim_shim_segments_set_lengths_args;

/** Writes the offsets of segments with `has_unknown_lengths`, from their lengths. It does not write
 * `begins[0]`, or the extra offset at the end of each array. */
rocprim_shim_status rocprim_shim_segments_set_lengths(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                      const rocprim_shim_segments_set_lengths_args* args);

typedef struct rocprim_shim_segments_describe_args {
    const rocprim_shim_segments* segments;
    /** Both outputs are optional. */
    rocprim_shim_results begins;
    rocprim_shim_results lengths;
} rocprim_shim_segments_describe_args;

/** Writes where each segment begins, and its length. */
rocprim_shim_status rocprim_shim_segments_describe(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                   const rocprim_shim_segments_describe_args* args);

ROCPRIM_SHIM_END_C
#endif
