/* The C ABI of the rocprim crate: rocPRIM (or CUB) instantiated for a fixed list of types.
 *
 * Every function that can fail returns a status and lets no exception out. One that takes a device or a
 * queue selects that device, clears a stale runtime error, and restores the thread's device on return.
 * Work is queued; a function waits only where it says so. A copy, a fill or an algorithm that does not wait
 * can be captured into a graph, whose launches then need its scratch.
 *
 * Pointers and lengths are trusted. Each buffer must be device memory of the stated length, aligned for its
 * type, and stay valid until the stream has passed the call. Buffers must not overlap unless stated. */
#ifndef ROCPRIM_SHIM_H
#define ROCPRIM_SHIM_H

#include "rocprim_shim/closure.h"
#include "rocprim_shim/column.h"
#include "rocprim_shim/common.h"
#include "rocprim_shim/elementwise.h"
#include "rocprim_shim/fold.h"
#include "rocprim_shim/histogram.h"
#include "rocprim_shim/merge.h"
#include "rocprim_shim/permute.h"
#include "rocprim_shim/runtime.h"
#include "rocprim_shim/sample.h"
#include "rocprim_shim/search.h"
#include "rocprim_shim/segments.h"
#include "rocprim_shim/select.h"
#include "rocprim_shim/sort.h"
#include "rocprim_shim/top.h"
#include "rocprim_shim/transpose.h"
#include "rocprim_shim/tuning.h"
#include "rocprim_shim/unique.h"

#endif
