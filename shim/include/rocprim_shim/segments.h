/* Making segments from offsets or lengths, and binning them by length. */
#ifndef ROCPRIM_SHIM_SEGMENTS_H
#define ROCPRIM_SHIM_SEGMENTS_H

#include "column.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ROCPRIM_SHIM_PLAN_BINS 32

/** As the `covered` of segments, it says that only the device knows their lengths. They lie end to end from
 * 0. `longest` and `extent` are both their capacity, and so is one more offset after the last of `begins` and
 * of `ends`. They have no plan. A top-k of them is padded. Where segments must cover some data, their
 * capacity must be its length. */
#define ROCPRIM_SHIM_UNKNOWN_LENGTHS 4294967295

/** The size of each part of a plan. What the parts are may change. */
typedef struct rocprim_shim_plan_sizes {
    uint32_t entries[ROCPRIM_SHIM_PLAN_BINS];
} rocprim_shim_plan_sizes;

/** Segments with offsets, binned by length for sorting. */
typedef struct rocprim_shim_plan {
    /** From the segments' summary. */
    rocprim_shim_plan_sizes bins;
    /** Device memory, aligned, with 8 bytes for each entry of each bin. */
    void* entries;
} rocprim_shim_plan;

typedef struct rocprim_shim_import_args {
    /** An integer type of 32 or 64 bits. */
    rocprim_shim_type type;
    /** At least 1. */
    size_t count;
    /** `count` offsets each. They may overlap. */
    const void* begins;
    const void* ends;
    /** `count` offsets each. `ends_out` may be `begins_out + 1` if `ends` is one element after `begins`. */
    uint32_t* begins_out;
    uint32_t* ends_out;
} rocprim_shim_import_args;

typedef struct rocprim_shim_import_summary {
    /** The first segment that is negative, reversed, out of order or past the limit; `UINT32_MAX` if none
     * is. The other fields mean something only then. */
    uint32_t first_invalid;
    uint32_t shortest;
    uint32_t longest;
    uint32_t covered;
    uint32_t extent;
    rocprim_shim_plan_sizes bins;
} rocprim_shim_import_summary;

/** Checks untrusted offsets and copies them to the form that the algorithms read. Waits. */
rocprim_shim_status rocprim_shim_segments_import(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_import_args* args,
                                                 rocprim_shim_import_summary* summary);

/** Writes the plan's entries, for imported segments. */
rocprim_shim_status rocprim_shim_segments_plan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               const rocprim_shim_segments* segments,
                                               const rocprim_shim_plan* plan);

/** Writes the offsets of segments with `ROCPRIM_SHIM_UNKNOWN_LENGTHS`, but for the first of `begins` and the
 * extra ones. The lengths are untrusted integers of 32 or 64 bits. Those past the capacity are cut short, and
 * the device's `has_overflowed` becomes 1 or 0 to say so. */
rocprim_shim_status rocprim_shim_segments_set_lengths(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                      rocprim_shim_numbers lengths, size_t capacity,
                                                      uint32_t* begins, uint32_t* ends,
                                                      uint32_t* has_overflowed);

/** Writes where each segment begins, and its length. Either output may be null. */
rocprim_shim_status rocprim_shim_segments_describe(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                   const rocprim_shim_segments* segments,
                                                   rocprim_shim_results begins, rocprim_shim_results lengths);

#ifdef __cplusplus
}
#endif
#endif
