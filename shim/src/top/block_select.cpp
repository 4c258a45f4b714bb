// Top-k, or one key at any sorted position, by a block for each segment.
#include "device/top/block_select.hpp"

#include "devices.hpp"
#include "host/launch.hpp"
#include "job.hpp"
#include "src/plan.hpp"

namespace rocprim_shim {
namespace {

// The slices of each segment: more than one, where the segments are few and long.
uint32_t slices_for(const Segments& segments) {
    if (segments.longest < tuning::block_select_slices_from) return 1;
    uint32_t slices = 1;
    while (slices < tuning::block_select_max_slices &&
           2 * slices * segments.count <= block_selects_that_fill())
        slices *= 2;
    return slices;
}

template <class Code>
bool launch_blocks(Call& call, const TopJob& job, size_t blocks, const PlanEntry* long_entries) {
    using Kernel = BlockSelect<Code>;
    static_assert(tuning::block_select_max_slices <= Kernel::threads / warp_lanes);
    if (Kernel::shape.large_shared_bytes >= vendor::max_shared_bytes()) return false;
    const bool is_sampled = job.output.k <= Kernel::max_k;
    if (!is_sampled && job.output.per_segment() > 1) return false;
    if (job.sort.segments.longest > segment_limit || blocks > max_grid_threads / Kernel::threads)
        return false;

    Kernel kernel = {job.input<Code>(), job.output, long_entries, 1, false, nullptr, nullptr};
    if (is_sampled && !long_entries) kernel.slices = slices_for(job.sort.segments);
    if (kernel.slices > 1) {
        kernel.slice_lists = call.take<Candidate<Code>>(blocks * kernel.slices * Kernel::capacity);
        kernel.slice_counts = call.take<uint32_t>(blocks * kernel.slices);
        Kernel first_kernel = kernel;
        first_kernel.lists_slices = true;
        launch(call, blocks * kernel.slices, first_kernel);
    }
    launch(call, blocks * kernel.slices, kernel);
    return true;
}

bool launch_blocks(Call& call, const TopJob& job, size_t blocks, const PlanEntry* long_entries) {
    bool is_queued = false;
    with_key_code(job.key_size(), [&](auto code) {
        is_queued = launch_blocks<decltype(code)>(call, job, blocks, long_entries);
    });
    return is_queued;
}

}  // namespace

bool top_by_block_select(Call& call, const TopJob& job) {
    return launch_blocks(call, job, job.sort.segments.count, nullptr);
}

bool top_of_long_segments(Call& call, const TopJob& job) {
    const rocprim_shim_plan* plan = job.sort.plan;
    if (!plan) return false;
    const size_t long_entries = bins_of(*plan).entries_above(sort_tile_bits);
    return launch_blocks(call, job, long_entries, static_cast<const PlanEntry*>(plan->entries));
}

}  // namespace rocprim_shim
