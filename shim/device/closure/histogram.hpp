// The kernels of a closure's histogram. An item begins with the bits of a `Closure::Sample`, as
// a 64-bit word.
#pragma once
#include "device/closure/closure.hpp"
#include "device/histogram/histogram.hpp"

namespace rocprim_shim {

template <class Closure>
struct ClosureSamples {
    Closure closure;

    template <class PositionOf, unsigned Count>
    __device__ uint32_t load(PositionOf position_of, uint64_t (&samples)[Count]) const {
        uint32_t flags = 0;
#pragma unroll
        for (unsigned k = 0; k < Count; ++k) {
            const auto item = closure.load(position_of(k));
            samples[k] = item.template get<uint64_t, 0>();
            flags |= uint32_t(closure.test(item, item)) << k;
        }
        return flags;
    }
};

// The fields of a `HistogramJob` and a `PrivateHistogram` that the host can fill in without the
// closure's type.
struct CountItemsJob {
    size_t len;
    BinFinder finder;
    AtomicU64* counts;
    uint32_t ranges;

    // Overwrites the finder's description of the sample type with the same values as constants, so that the
    // compiler drops the code for the other types.
    template <class Closure>
    __device__ HistogramJob<ClosureSamples<Closure>> job_for(const Closure& closure) const {
        constexpr Format format = format_of<typename Closure::Sample>();
        BinFinder known = finder;
        known.order = KeyOrder<uint64_t>::of(format, false);
        known.floats = FloatType::of(format);
        __builtin_assume(known.first_ranks != nullptr);
        return {{closure}, len, known, counts};
    }
};

SHIM_CLOSURE_KERNEL(count_privately, CountItemsJob job, PrivateHistogram<ClosureSamples<Closure>>,
                    {job.job_for(closure), job.ranges})
SHIM_CLOSURE_KERNEL(count_with_cache, CountItemsJob job, CachedHistogram<ClosureSamples<Closure>>,
                    {job.job_for(closure)})

}  // namespace rocprim_shim
