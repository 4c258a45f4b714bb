// Histograms. They use our own kernels, since both vendors' histograms with even bins can round a sample into
// a bin past the end.

#include "src/histogram/histogram.hpp"
#include "device/histogram/tuning.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"

namespace rocprim_shim {
namespace {

template <class Kernel>
size_t blocks_of(size_t len, size_t blocks_per_unit) {
    // A block's counts have 32 bits. Its share is limited to half their range, since a block may take one
    // tile more than its share.
    constexpr size_t max_block_share = size_t(1) << 31;
    const size_t blocks =
        blocks_to_fill(len, tuning::histogram_items * Kernel::shape.threads, blocks_per_unit);
    return greater(blocks, divide_up(len, max_block_share));
}

using Private = PrivateHistogram<WordSamples>;
using Cached = CachedHistogram<WordSamples>;

void count_samples(Call& call, const rocprim_shim_histogram_args& args) {
    const auto& [samples, bins, counts] = args;
    require_built(samples.type);
    const Format format = bins.starts ? format_of(samples.type) : checked_index_format(samples.type);
    const LoadRank ranks = LoadRank::of(samples.data, format, /*descending=*/false);
    auto* const atomic_counts = reinterpret_cast<AtomicU64*>(counts);
    if (bins.count == 0) return;
    if (bins.count > BinFinder::max_bins) {
        call.set(counts, 0, bins.count * sizeof *counts);
        return for_each(call, samples.len,
                        CountDirectly{ranks, bins.starts, bins.last, bins.count, atomic_counts});
    }

    const HistogramLaunch prepared = prepare_histogram(call, format, bins, samples.len, atomic_counts);
    if (samples.len == 0) return;
    const HistogramJob<WordSamples> job = {{ranks.keys}, samples.len, prepared.finder, atomic_counts};
    if (prepared.has_cache)
        launch(call, prepared.blocks, Cached{job});
    else
        launch(call, prepared.blocks, Private{job, prepared.ranges});
}

}  // namespace

HistogramLaunch prepare_histogram(Call& call, Format format, const rocprim_shim_bins& bins, size_t len,
                                  AtomicU64* counts) {
    const size_t measuring_blocks =
        bins.starts ? blocks_to_fill(bins.count, block_threads, tuning::histogram_edge_blocks_per_unit) : 0;
    const BinFinder finder = {KeyOrder<uint64_t>::of(format, false),
                              FloatType::of(format),
                              bins.starts,
                              bins.last,
                              uint32_t(bins.count),
                              call.take<uint32_t>(measuring_blocks),
                              uint32_t(measuring_blocks)};
    if (bins.starts)
        launch(call, measuring_blocks, MeasureEstimate{finder, counts});
    else
        call.set(counts, 0, bins.count * sizeof *counts);
    const auto ranges = uint32_t(divide_up(finder.bins, Private::range_bins));
    if (ranges > tuning::histogram_max_ranges) return {finder, true, 0, blocks_of<Cached>(len, 1)};
    return {finder, false, ranges, blocks_of<Private>(len, tuning::histogram_blocks_per_unit) * ranges};
}

SHIM_ENTRY_POINT(rocprim_shim_histogram, count_samples)

}  // namespace rocprim_shim
