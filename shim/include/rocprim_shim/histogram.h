/* Histograms. */
#ifndef ROCPRIM_SHIM_HISTOGRAM_H
#define ROCPRIM_SHIM_HISTOGRAM_H

#include "common.h"

ROCPRIM_SHIM_BEGIN_C

/** A histogram's bins, whose edges are given as ranks. A sample's rank is its bits, changed in three ways:
 * the sign bit is inverted if the type has one, the other bits of a negative float are inverted too, and -0
 * counts as +0. */
typedef struct rocprim_shim_bins {
    /** On the device: the lowest rank in each bin, in non-decreasing order. If null, the samples are
     * integers, and each sample is the index of its bin. */
    const uint64_t* starts;
    /** The highest rank in the last bin. */
    uint64_t last;
    size_t count;
} rocprim_shim_bins;

typedef struct rocprim_shim_even_bins_args {
    /** The samples' type. */
    rocprim_shim_type type;
    /** The ranks of the range's two ends. Both ends are finite, and `low` is at most `high`. */
    uint64_t low;
    uint64_t high;
    /** Whether the range includes its upper end. */
    bool is_closed;
    /** From 1 to 2^28. */
    size_t count;
    /** Receives the lowest rank in each bin. A bin at the end that can hold no value gets `high`. */
    uint64_t* starts;
} rocprim_shim_even_bins_args;

/** Finds the exact edges of `count` bins of equal width. */
rocprim_shim_status rocprim_shim_even_bins(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           const rocprim_shim_even_bins_args* args);

typedef struct rocprim_shim_histogram_args {
    rocprim_shim_numbers samples;
    rocprim_shim_bins bins;
    /** Receives one count for each bin. */
    uint64_t* counts;
} rocprim_shim_histogram_args;

/** Counts the samples in each bin. A sample in no bin is not counted. */
rocprim_shim_status rocprim_shim_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           const rocprim_shim_histogram_args* args);

ROCPRIM_SHIM_END_C
#endif
