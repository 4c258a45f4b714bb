// A padded top-k by the paths that need k keys in every segment.
#include "device/top/short_segments.hpp"

#include "src/top/job.hpp"

namespace rocprim_shim {

bool top_around_short_segments(Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const size_t k = job.output.k;
    const size_t row_keys = job.output.per_segment() == 1 ? 0 : segments.count * k;
    const bool is_worth_rows = row_keys <= segments.covered / tuning::radix_select_keys_per_result;
    // The tree of minima sizes every segment by the longest. So among many unknown lengths, the few segments
    // that are far above the mean are left to the block select.
    const bool leaves_long_segments =
        segments.has_unknown_lengths && job.has_many_short_segments() && can_block_select(job);
    const size_t longest =
        leaves_long_segments ? tuning::tree_unknown_imbalance * segments.mean_len() : segments.longest;
    if (segments.are_rows() || k > lesser(longest, segments.longest) || !is_worth_rows) return false;

    uint32_t* const begins = call.take<uint32_t>(segments.count);
    uint32_t* const ends = call.take<uint32_t>(segments.count);
    for_each(call, segments.count, ReplaceOddSegment{segments, k, longest, begins, ends});
    TopJob of_full = job;
    of_full.is_padded = false;
    of_full.sort.plan = nullptr;
    of_full.sort.segments.begins = begins;
    of_full.sort.segments.ends = ends;
    of_full.sort.segments.longest = lesser(longest, segments.longest);
    of_full.sort.segments.has_unknown_lengths = false;
    {
        const Call::Scope scope(call);
        if (!top_of_full_segments(call, of_full)) return false;
        if (leaves_long_segments) top_of_long_segments(call, job, longest);
    }

    const StoreWord rows = {call.take(row_keys, job.key_size()), job.key_size()};
    uint32_t* const indices = call.take<uint32_t>(row_keys);
    if (row_keys != 0) {
        for_each(call, row_keys, CopyShortSegment{job.input<uint64_t>(), k, rows});
        SortJob of_rows = job.sort.of_rows(segments.count, k);
        of_rows.keys = Column::in_place(rows.data, rows.size);
        sort_with_indices(call, of_rows, of_rows.segments, {indices, sizeof *indices});
    }
    for_each(call, segments.count * job.output.per_segment(),
             WriteShortResult{segments, {rows.data, rows.size}, indices, job.output});
    return true;
}

}  // namespace rocprim_shim
