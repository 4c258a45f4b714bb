// Bitmaps, and the compaction of the elements that they mark.
#include "src/block/bitmap.hpp"

#include "device/block/compare.hpp"
#include "device/block/tuning.hpp"
#include "host/launch.hpp"
#include "src/block/counts.hpp"

namespace rocprim_shim {
namespace {

// Takes the scratch for a bitmap of `len` elements.
Bitmap take_bitmap(Call& call, size_t len) {
    require(len <= segment_limit, "the input is too long to select from");
    const size_t tiles = divide_up(len, bitmap_tile);
    return {call.take<uint16_t>(tiles * block_threads), call.take<uint32_t>(tiles), uint32_t(len)};
}

}  // namespace

Bitmap mark_matches(Call& call, const Numbers& numbers, uint32_t passing, uint64_t scalar) {
    const Bitmap bitmap = take_bitmap(call, numbers.len);
    with_word(numbers.format.size, [&](auto word) {
        using W = decltype(word);
        using Code = CodeOf<W>;
        const auto order = KeyOrder<Code>::of(numbers.format, /*descending=*/false);
        const CompareWithScalar<W> test = {static_cast<const W*>(numbers.data), order, passing, Code(scalar)};
        launch(call, bitmap.tile_count(), FillBitmap<CompareWithScalar<W>>{bitmap, test});
    });
    sum_counts(call, bitmap.counts, bitmap.tile_count());
    return bitmap;
}

Bitmap mark_run_heads(Call& call, const Numbers& keys, bool nans_are_equal, const Segments* segments) {
    const Bitmap bitmap = take_bitmap(call, keys.len);
    with_word(keys.format.size, [&](auto word) {
        using W = decltype(word);
        using Code = CodeOf<W>;
        const auto order = KeyOrder<Code>::of(keys.format, /*descending=*/false);
        const Code greatest_distinct = nans_are_equal && order.is_float() ? order.infinity : all_ones<Code>;
        const IsRunHead<W> test = {static_cast<const W*>(keys.data), order.sign_bit, greatest_distinct};
        launch(call, bitmap.tile_count(), FillBitmap<IsRunHead<W>>{bitmap, test});
    });
    if (segments) launch(call, bitmap.tile_count(), SplitRunsAtSegments{bitmap, *segments});
    sum_counts(call, bitmap.counts, bitmap.tile_count());
    return bitmap;
}

void compact(Call& call, const Bitmap& bitmap, const SelectionOutputs& outputs, bool takes_rejected) {
    const size_t tiles = bitmap.tile_count();
    const size_t blocks_per_tile = lesser(
        outputs.payload.parts_in(1), divide_up(tuning::compact_blocks_per_unit * compute_units(), tiles));
    launch(call, tiles * blocks_per_tile,
           Compact{bitmap, takes_rejected, outputs, uint32_t(blocks_per_tile)});
}

Segments runs_in(const SelectionOutputs& outputs, size_t len) {
    Segments runs = Segments::made_on_device(len, outputs.offsets, outputs.offsets + 1, len);
    runs.device_count = outputs.count;
    return runs;
}

Segments find_runs(Call& call, const Numbers& keys, bool nans_are_equal, const RunKeys& run_keys) {
    if (keys.len == 0) return Segments::rows(0, 0, 0);
    const Bitmap heads = mark_run_heads(call, keys, nans_are_equal);
    SelectionOutputs outputs = {};
    outputs.keys = run_keys;
    outputs.count = call.take<uint64_t>(1);
    outputs.offsets = call.take<uint32_t>(keys.len + 1);
    compact(call, heads, outputs);
    return runs_in(outputs, keys.len);
}

}  // namespace rocprim_shim
