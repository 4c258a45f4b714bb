/* The C ABI of the rocprim crate: rocPRIM (or CUB) instantiated for a fixed list of types.
 *
 * An algorithm is `rocprim_shim_NAME(queue, scratch, const rocprim_shim_NAME_args*)`, and each of its options
 * is a field of that struct. The one exception is `rocprim_shim_sort`, which takes its buffers beside its
 * options. An algorithm first makes a dry run, which checks the arguments and counts the scratch. If the
 * scratch suffices, the algorithm then queues its work. An algorithm waits for the device only where its
 * comment says so.
 *
 * Every function that can fail returns a status and lets no exception out. A function that takes a device or
 * a queue selects that device, clears a stale runtime error, and restores the thread's device on return. A
 * copy, a fill or an algorithm that does not wait can be captured into a graph. The call's scratch must then
 * stay valid for every launch of the graph.
 *
 * Pointers and lengths are trusted. Each buffer must be device memory of the stated length, aligned for its
 * type, and stay valid until the stream has finished the call's work. Buffers must not overlap
 * unless stated. */
#ifndef ROCPRIM_SHIM_H
#define ROCPRIM_SHIM_H

#include "rocprim_shim/closure.h"
#include "rocprim_shim/common.h"
#include "rocprim_shim/convert.h"
#include "rocprim_shim/fold.h"
#include "rocprim_shim/histogram.h"
#include "rocprim_shim/movement.h"
#include "rocprim_shim/runtime.h"
#include "rocprim_shim/sample.h"
#include "rocprim_shim/search.h"
#include "rocprim_shim/segments.h"
#include "rocprim_shim/select.h"
#include "rocprim_shim/sort.h"
#include "rocprim_shim/thresholds.h"
#include "rocprim_shim/top.h"

#endif
