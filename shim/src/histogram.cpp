// Histograms. They are ours, since both vendors' even ones can round a sample into a bin past the end.
#include "rocprim_shim/histogram.h"

#include "device/fold/histogram.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           rocprim_shim_numbers samples, const uint64_t* starts,
                                           uint64_t last, size_t bins, uint64_t* counts) {
    return run(queue, scratch, [&](Call& call) {
        require_built(samples.type);
        const Format format = starts ? format_of(samples.type) : checked_index_format(samples.type);
        const LoadRank ranks = LoadRank::of(samples.data, format, false);
        const size_t blocks =
            blocks_for(samples.len, tuning::histogram_block_samples, tuning::histogram_max_blocks);
        call.set(counts, 0, bins * sizeof *counts);
        launch(call, blocks,
               Histogram{ranks, samples.len, starts, last, bins, reinterpret_cast<AtomicU64*>(counts)});
    });
}
