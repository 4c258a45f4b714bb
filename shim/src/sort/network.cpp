// Our segmented merge sort: a network sorts tiles, and merges join the tiles of the long segments.
#include "job.hpp"
#include "kernels/row_count.hpp"
#include "kernels/tile_merge.hpp"
#include "kernels/tile_sort.hpp"

namespace rocprim_shim::sorting {
namespace {

using namespace kernels;

rocprim_shim_plan_sizes bins_of_rows(const Segments& rows) {
    rocprim_shim_plan_sizes bins = {};
    const auto len = uint32_t(rows.longest);
    bins.entries[bin_of(len)] = uint32_t(rows.count) * pieces_of(len);
    return bins;
}

// The entries of the segments longer than 2^bin.
uint32_t entries_above(const rocprim_shim_plan_sizes& bins, unsigned bin) {
    uint32_t entries = 0;
    while (++bin < bin_count) entries += bins.entries[bin];
    return entries;
}

template <class Code>
void sort_tiles(Call& call, const Job& job, const Plan& plan, const rocprim_shim_plan_sizes& bins) {
    Tiles tiles = {plan, {}};
    uint32_t blocks = entries_above(bins, tile_bits);
    tiles.classes[Tiles::long_class] = {blocks, blocks};
    // In place, segments of one element need nothing.
    for (unsigned bin = job.keys.input == job.keys.output; bin <= tile_bits; ++bin) {
        tiles.classes[bin] = {uint32_t(divide_up(bins.entries[bin], tile_len >> bin)), bins.entries[bin]};
        blocks += tiles.classes[bin].blocks;
    }
    launch(call, blocks,
           TileSort<Code>{{}, tiles, job.ranks<Code>(), job.bits.begin, job.bits.end, job.keys, job.values});
}

template <class Code>
void merge_tiles(Call& call, const Job& job, const Plan& plan, const rocprim_shim_plan_sizes& bins) {
    const auto tiles_in = [&](unsigned pass) {
        return entries_above(bins, tile_bits + pass) * merge_tiles_in_piece;
    };
    MergePass<Code> merge = {
        plan, job.ranks<Code>(), job.keys, job.values, 0, call.take<uint32_t>(tiles_in(0))};
    for (; const uint32_t tiles = tiles_in(merge.pass); ++merge.pass) {
        call.launch(divide_up(tiles, block_threads), FindSplits<Code>{merge, tiles});
        launch(call, tiles, MergeTiles<Code>{{}, merge});
    }
}

// False, with nothing done, for any other segments.
bool count_in_rows(Call& call, const Job& job) {
    const Segments& rows = job.segments;
    if (rows.begins || rows.has_gaps(job.len) || job.keys.size > 4 || rows.longest < CountInRows::shortest ||
        rows.longest > CountInRows::longest)
        return false;
    const CountInRows count = {uint32_t(rows.longest), uint32_t(job.len), job.ranks<uint32_t>(), job.keys,
                               job.values};
    call.launch(divide_up(job.len, CountInRows::items * count.round_len()), count);
    return true;
}

}  // namespace

bool sort_by_network(Call& call, Job job) {
    const bool rows = !job.segments.begins;
    if (job.len > segment_limit || (!rows && !job.plan)) return false;
    if (count_in_rows(call, job)) return true;
    const Plan plan = {job.segments, rows ? nullptr : static_cast<const Entry*>(job.plan->entries)};
    const rocprim_shim_plan_sizes bins = rows ? bins_of_rows(job.segments) : job.plan->bins;
    if (job.segments.has_gaps(job.len)) job.copy_input(call);
    if (entries_above(bins, tile_bits))
        for (Column* column : {&job.keys, &job.values})
            if (!column->spare) column->spare = call.take(job.len, column->size);
    with_key_code(job.keys.size, [&](auto code) {
        sort_tiles<decltype(code)>(call, job, plan, bins);
        merge_tiles<decltype(code)>(call, job, plan, bins);
    });
    return true;
}

}  // namespace rocprim_shim::sorting
