/* Histograms. */
#ifndef ROCPRIM_SHIM_HISTOGRAM_H
#define ROCPRIM_SHIM_HISTOGRAM_H

#include "column.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Counts the samples in each of `bins` bins. `starts` is a device array of the
 * lowest rank in each bin, which never falls, and `last` is the highest rank in the last. Other samples are
 * not counted. A sample's rank is its bits, with the sign bit inverted if it has one, the other bits of a
 * negative float inverted too, and -0 as +0. With null `starts`, the samples are integers and are their own
 * bins. */
rocprim_shim_status rocprim_shim_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           rocprim_shim_numbers samples, const uint64_t* starts,
                                           uint64_t last, size_t bins, uint64_t* counts);

#ifdef __cplusplus
}
#endif
#endif
