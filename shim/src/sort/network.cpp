// The network sort, which is our segmented merge sort. A sorting network sorts tiles, and merge passes join
// the tiles of the long segments. Rows of a few particular lengths take a rank sort instead.
#include "device/sort/merge_pass.hpp"
#include "device/sort/rank_sort.hpp"
#include "device/sort/tile_sort.hpp"
#include "host/launch.hpp"
#include "src/segments/segments.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {
namespace {

BinSizes bins_of_rows(const Segments& rows) {
    const auto row_len = uint32_t(rows.longest);
    BinSizes bins = {};
    bins.entries[bin_of(row_len)] = uint32_t(rows.count) * tiles_in(row_len);
    return bins;
}

template <class Code, class Values>
void sort_tiles(Call& call, const SortJob& job, const SegmentPlan& plan, const BinSizes& bins,
                Values values) {
    TileSchedule schedule = {plan, {}};
    const uint32_t long_entries = bins.entries_above(sort_tile_bits);
    schedule.classes[TileSchedule::long_class] = {long_entries, long_entries};
    uint32_t blocks = long_entries;
    // In a sort in place, segments of one element (bin 0) need no work. The values are in place if the
    // keys are.
    const unsigned lowest_bin = job.keys.is_in_place() ? 1 : 0;
    for (unsigned bin = lowest_bin; bin <= sort_tile_bits; ++bin) {
        const auto class_blocks = uint32_t(divide_up(bins.entries[bin], sort_tile >> bin));
        schedule.classes[bin] = {class_blocks, bins.entries[bin]};
        blocks += class_blocks;
    }
    launch(call, blocks,
           TileSort<Code, Values>{schedule, job.order<Code>(), job.bits, job.keys, job.values, values});
}

template <class Code, class Values>
void merge_tiles(Call& call, const SortJob& job, const SegmentPlan& plan, const BinSizes& bins,
                 Values values) {
    // The longest segments come first in the segment plan, so each pass takes a shorter prefix of the
    // plan's entries. The merge's tiles are smaller than those of `TileSort`, so an entry covers several
    // merge tiles.
    const auto tiles_in_pass = [&](unsigned pass) {
        return bins.entries_above(sort_tile_bits + pass) * merge_tiles_per_entry;
    };
    uint32_t* splits = call.take<uint32_t>(tiles_in_pass(0));
    for (unsigned pass = 0; tiles_in_pass(pass) > 0; ++pass) {
        const uint32_t tiles = tiles_in_pass(pass);
        const MergePass<Code> merge = {plan, job.order<Code>(), job.keys, job.values, pass, splits};
        launch(call, divide_up(tiles, block_threads), PartitionMerges<Code>{merge, tiles});
        launch(call, tiles, MergeTiles<Code, Values>{merge, values});
    }
}

bool suits_rank_sort(const SortJob& job) {
    const Segments& rows = job.segments;
    const bool length_suits = rows.longest >= RankSortRows::shortest && rows.longest <= RankSortRows::longest;
    const bool sizes_suit = job.key.size <= sizeof(uint32_t) && job.values.has_words();
    return rows.are_rows() && !job.has_gaps() && length_suits && sizes_suit;
}

void rank_sort_rows(Call& call, const SortJob& job) {
    const RankSortRows kernel = {uint32_t(job.segments.longest), uint32_t(job.len), job.order<uint32_t>(),
                                 job.keys, job.values};
    launch(call, divide_up(job.len, kernel.tile_len()), kernel);
}

}  // namespace

void sort_short_segments(Call& call, const SortJob& job) {
    const Segments& segments = job.segments;
    const DevicePlan plan = plan_on_device(call, segments);
    // A segment fills more than half of its slots, and each bin may have one tile that is not full.
    const size_t blocks = lesser(segments.count, 2 * segments.covered / sort_tile + sort_tile_bits + 1);
    BlockInClass* const places = call.take<BlockInClass>(blocks);
    for_each(call, blocks, PlaceBlock{plan.sizes, places});
    const TileSchedule schedule = {{segments, plan.entries}, {}, places};
    with_key_code(job.key.size, [&](auto code) {
        using Code = decltype(code);
        launch(call, blocks,
               TileSort<Code, WordValues>{schedule, job.order<Code>(), job.bits, job.keys, job.values, {}});
    });
}

bool sort_by_network(Call& call, SortJob job) {
    const bool are_rows = job.segments.are_rows();
    if (job.len > segment_limit || (!are_rows && !job.plan)) return false;
    if (!job.values.has_words() && !job.values.spare) return false;
    if (suits_rank_sort(job)) {
        rank_sort_rows(call, job);
        return true;
    }
    const SegmentPlan plan = {job.segments,
                              are_rows ? nullptr : static_cast<const PlanEntry*>(job.plan->entries)};
    const BinSizes bins = are_rows ? bins_of_rows(job.segments) : bins_of(*job.plan);
    if (job.has_gaps()) job.copy_input_to_output(call);
    const bool has_long_segments = bins.entries_above(sort_tile_bits) > 0;
    if (has_long_segments) job.take_spares(call);
    const auto queue = [&](auto values) {
        with_key_code(job.key.size, [&](auto code) {
            sort_tiles<decltype(code)>(call, job, plan, bins, values);
            merge_tiles<decltype(code)>(call, job, plan, bins, values);
        });
    };
    if (job.values.has_words()) {
        queue(WordValues{});
    } else {
        for (char* buffer : {job.values.output, job.values.spare})
            call.copy(buffer, job.values.input, job.len * job.values.size);
        queue(OpaqueValues::of(job.values));
    }
    return true;
}

}  // namespace rocprim_shim
