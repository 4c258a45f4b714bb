// The steps of a histogram that do not depend on where its samples come from.
#pragma once
#include "device/fold/histogram.hpp"
#include "host/call.hpp"

namespace rocprim_shim {

// As `rocprim_shim_histogram` takes them.
struct BinEdges {
    const uint64_t* starts;
    uint64_t last;
    size_t bins;
};

struct HistogramPlan {
    BinFinder finder;
    // Whether the kernel is a `CachedHistogram`. If not, it is a `PrivateHistogram` with these ranges.
    bool has_cache;
    uint32_t ranges;
    size_t blocks;
};

// In histogram.cpp. It queues what the finder needs. There are samples, and from 1 to `BinFinder::max_bins`
// bins.
HistogramPlan plan_histogram(Call& call, Format format, const BinEdges& edges, size_t len);

}  // namespace rocprim_shim
