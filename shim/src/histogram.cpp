// Histograms. They are ours, since both vendors' even ones can round a sample into a bin past the end.
#include "rocprim_shim/histogram.h"

#include "histogram.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"

using namespace rocprim_shim;

namespace {

template <class Kernel>
size_t blocks_of(size_t len, size_t blocks_per_unit) {
    // A block has 32-bit counts, and may take a tile more than its share.
    constexpr size_t max_block_share = size_t(1) << 31;
    const size_t blocks =
        blocks_to_fill(len, tuning::histogram_items * Kernel::shape.threads, blocks_per_unit);
    return greater(blocks, divide_up(len, max_block_share));
}

using Private = PrivateHistogram<WordSamples>;
using Cached = CachedHistogram<WordSamples>;

}  // namespace

HistogramPlan rocprim_shim::plan_histogram(Call& call, Format format, const BinEdges& edges, size_t len) {
    const BinFinder finder = {KeyOrder<uint64_t>::of(format, false),
                              FloatType::of(format),
                              edges.starts,
                              edges.last,
                              uint32_t(edges.bins),
                              call.take<uint32_t>(1)};
    if (finder.first_ranks) {
        call.set(finder.max_error, 0, sizeof *finder.max_error);
        launch(call, blocks_to_fill(finder.bins, map_tile, tuning::histogram_blocks_per_unit),
               MeasureEstimate{finder});
    }
    const auto ranges = uint32_t(divide_up(finder.bins, Private::range_bins));
    if (ranges > tuning::histogram_max_ranges) return {finder, true, 0, blocks_of<Cached>(len, 1)};
    return {finder, false, ranges, blocks_of<Private>(len, tuning::histogram_blocks_per_unit) * ranges};
}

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
        const HistogramPlan plan = plan_histogram(call, format, {starts, last, bins}, samples.len);
        const HistogramJob<WordSamples> job = {{ranks.keys}, samples.len, plan.finder, atomic_counts};
        if (plan.has_cache)
            launch(call, plan.blocks, Cached{job});
        else
            launch(call, plan.blocks, Private{job, plan.ranges});
    });
}
