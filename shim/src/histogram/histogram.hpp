// The steps of a histogram that do not depend on where its samples come from.
#pragma once
#include "device/histogram/histogram.hpp"
#include "host/call.hpp"
#include "rocprim_shim/histogram.h"

namespace rocprim_shim {

struct HistogramLaunch {
    BinFinder finder;
    // Whether the kernel is a `CachedHistogram`. If not, the kernel is a `PrivateHistogram`, and its bins are
    // cut into `ranges` ranges.
    bool has_cache;
    uint32_t ranges;
    size_t blocks;
};

// Chooses the kernel and its grid. Queues the work that zeroes the counts, and that measures the error of the
// finder's estimates. There are from 1 to `BinFinder::max_bins` bins.
HistogramLaunch prepare_histogram(Call& call, Format format, const rocprim_shim_bins& bins, size_t len,
                                  AtomicU64* counts);

}  // namespace rocprim_shim
