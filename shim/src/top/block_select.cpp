// Top-k, or one key at any sorted position, by a block for each segment.
#include "device/top/block_select.hpp"

#include "device/top/tuning.hpp"
#include "devices.hpp"
#include "host/launch.hpp"
#include "src/block/long_segments.hpp"
#include "src/segments/segments.hpp"
#include "src/top/job.hpp"

namespace rocprim_shim {
namespace {

// The number of slices to cut each segment into. It is more than one only where the segments are few.
uint32_t slices_for(const TopJob& job) {
    const Segments& segments = job.sort.segments;
    uint32_t slices = 1;
    while (slices < tuning::block_select_max_slices && 2 * slices * segments.count <= compute_units())
        slices *= 2;
    const bool shares_long_sort = job.output.k >= tuning::block_select_shared_sort_from &&
                                  segments.longest >= tuning::block_select_shared_sort_least_len &&
                                  slices >= tuning::block_select_shared_sort_slices;
    return shares_long_sort || segments.longest >= tuning::block_select_slices_from ? slices : 1;
}

template <class Code>
bool can_launch(const TopJob& job, size_t blocks) {
    using Select = BlockSelect<Code>;
    if (Select::kernel_shape.large_shared_bytes >= vendor::max_shared_bytes()) return false;
    if (job.output.k > SegmentLister<Code>::max_k && job.output.per_segment() > 1) return false;
    return job.sort.segments.longest <= segment_limit && blocks <= max_grid_threads / Select::threads;
}

template <class Code>
bool launch_blocks(Call& call, const TopJob& job, size_t blocks, const PlanEntry* long_entries) {
    using Select = BlockSelect<Code>;
    static_assert(tuning::block_select_max_slices <= Select::threads / warp_lanes);
    if (!can_launch<Code>(job, blocks)) return false;
    const bool is_sampled = job.output.k <= SegmentLister<Code>::max_k;
    const Select select = {job.input<Code>(), job.output};
    const uint32_t count = is_sampled && !long_entries ? slices_for(job) : 1;
    if (count == 1) {
        launch(call, blocks, SelectInSegments<Code>{select, long_entries});
    } else {
        const Slices<Code> slices = {count, call.take<Candidate<Code>>(blocks * count * Select::capacity),
                                     call.take<uint32_t>(blocks * count)};
        launch(call, blocks * count, ListSlices<Code>{select, slices});
        launch(call, blocks * count, JoinSlices<Code>{select, slices});
    }
    return true;
}

bool launch_blocks(Call& call, const TopJob& job, size_t blocks, const PlanEntry* long_entries) {
    return with_key_code(job.key_size(), [&](auto code) {
        return launch_blocks<decltype(code)>(call, job, blocks, long_entries);
    });
}

}  // namespace

bool can_block_select(const TopJob& job) {
    return with_key_code(job.key_size(),
                         [&](auto code) { return can_launch<decltype(code)>(job, job.sort.segments.count); });
}

bool top_by_block_select(Call& call, const TopJob& job) {
    return launch_blocks(call, job, job.sort.segments.count, nullptr);
}

bool top_of_long_segments(Call& call, const TopJob& job, size_t longest_short) {
    if (job.sort.segments.has_unknown_lengths) {
        const LongSegments list = list_long_segments(call, job.sort.segments, longest_short);
        return launch_blocks(call, job, list.room, list.entries);
    }
    const rocprim_shim_plan* plan = job.sort.plan;
    if (!plan) return false;
    const size_t long_entries = bins_of(*plan).entries_above(sort_tile_bits);
    return launch_blocks(call, job, long_entries, static_cast<const PlanEntry*>(plan->entries));
}

}  // namespace rocprim_shim
