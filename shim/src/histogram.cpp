// Histograms. They are ours, since both vendors' even ones can round a sample into a bin past the end.
#include "rocprim_shim/histogram.h"

#include "device/fold/histogram.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"

using namespace rocprim_shim;

namespace {

template <class Kernel>
size_t blocks_of(const HistogramJob& job, size_t blocks_per_unit) {
    const size_t blocks = blocks_to_fill(job.len, job.items * Kernel::shape.threads, blocks_per_unit);
    return greater(blocks, divide_up(job.len, job.max_block_share));
}

void count_in_blocks(Call& call, const HistogramJob& job) {
    const BinFinder& finder = job.finder;
    if (finder.first_ranks) {
        call.set(finder.max_error, 0, sizeof *finder.max_error);
        launch(call, blocks_to_fill(finder.bins, map_tile, tuning::histogram_blocks_per_unit),
               MeasureEstimate{finder});
    }
    const size_t ranges = divide_up(finder.bins, PrivateHistogram::range_bins);
    if (ranges <= tuning::histogram_max_ranges)
        launch(call, blocks_of<PrivateHistogram>(job, tuning::histogram_blocks_per_unit) * ranges,
               PrivateHistogram{job, uint32_t(ranges)});
    else
        launch(call, blocks_of<CachedHistogram>(job, 1), CachedHistogram{job});
}

}  // namespace

rocprim_shim_status rocprim_shim_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           rocprim_shim_numbers samples, const uint64_t* starts,
                                           uint64_t last, size_t bins, uint64_t* counts) {
    return run(queue, scratch, [&](Call& call) {
        require_built(samples.type);
        const Format format = starts ? format_of(samples.type) : checked_index_format(samples.type);
        const LoadRank ranks = LoadRank::of(samples.data, format, false);
        auto* const atomic_counts = reinterpret_cast<AtomicU64*>(counts);
        call.set(counts, 0, bins * sizeof *counts);
        if (bins == 0 || samples.len == 0) return;
        if (bins > BinFinder::max_bins) {
            for_each(call, samples.len, CountDirectly{ranks, starts, last, bins, atomic_counts});
            return;
        }
        uint32_t* max_error = call.take<uint32_t>(1);
        const BinFinder finder = {ranks.order, FloatType::of(format), starts,
                                  last,        uint32_t(bins),        max_error};
        count_in_blocks(call, {ranks.keys, samples.len, finder, atomic_counts});
    });
}
