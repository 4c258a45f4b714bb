// The host side of the sample sort. device/sort/sample/items.hpp describes the sort and defines its terms.
#include "device/sort/sample/leaves.hpp"
#include "device/sort/sample/rank_sample.hpp"
#include "devices.hpp"
#include "host/launch.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {
namespace sample_sort {
namespace {

// How an array is divided.
template <class Code>
struct Plan {
    static constexpr size_t leaf_len = SortLeaves<Code>::capacity;
    static constexpr size_t most_mean_len = leaf_len * tuning::sample_sort_most_fill / 100;
    static constexpr size_t least_len = 2 << tuning::sample_sort_free_sample_bits;
    static constexpr size_t most_len =
        lesser(max_buckets * most_mean_len, size_t(max_tiles) * SplitTiles<Code>::max_tile_len);
    size_t len;

    unsigned bucket_bits() const {
        const size_t for_speed =
            lesser(divide_up(len, tuning::sample_sort_short_bucket_len), tuning::sample_sort_busy_blocks);
        const size_t buckets = greater(for_speed, divide_up(len, most_mean_len));
        return greater(bit_length(uint32_t(buckets - 1)), 1u);
    }

    // The sample has 2^oversampling_bits items for each bucket. The less room a leaf has to spare, the more
    // even the buckets must be. With these numbers, a bucket of random keys overflows its leaf less than once
    // in 500,000 times.
    unsigned oversampling_bits() const {
        constexpr unsigned most = 6;
        const size_t room = (leaf_len << bucket_bits()) / len;
        const unsigned needed = room >= 8 ? 2 : room >= 4 ? 3 : room >= 3 ? 4 : most;
        const unsigned sample_bits = greater(bucket_bits() + needed, tuning::sample_sort_free_sample_bits);
        // Once the sample needs a sort of its own, a longer sample costs little more.
        return sample_bits > tuning::sample_sort_ranked_bits ? most : sample_bits - bucket_bits();
    }

    uint32_t tile_len() const {
        constexpr size_t step = threads * striped_batch;
        const size_t wanted = divide_up(len, step * tuning::sample_sort_busy_blocks) * step;
        return uint32_t(lesser<size_t>(wanted, SplitTiles<Code>::max_tile_len));
    }
};

template <class Code>
void sort_items(Call& call, const Source<Code>& source, const Sink<Code>& sink, const Column& moved_values);

template <class Code>
const Item<Code>* find_splitters(Call& call, Source<Code> sample, const Plan<Code>& plan) {
    sample.sample_bits = plan.bucket_bits() + plan.oversampling_bits();
    Sink<Code> splitters = {};
    splitters.items = call.take<Item<Code>>(size_t(1) << plan.bucket_bits());
    splitters.skipped_bits = plan.oversampling_bits();
    if (sample.len() <= RankSample<Code>::max_len)
        launch(call, sample.len() / RankSample<Code>::items_per_block, RankSample<Code>{sample, splitters});
    else
        sort_items(call, sample, splitters, {});
    return splitters.items;
}

template <class Code>
void sort_items(Call& call, const Source<Code>& source, const Sink<Code>& sink, const Column& moved_values) {
    const Call::Scope scope(call);
    const Plan<Code> plan = {source.len()};
    const Item<Code>* const splitters = find_splitters(call, source, plan);

    Tiles<Code> tiles = {};
    tiles.tile_len = plan.tile_len();
    tiles.count = uint32_t(divide_up(plan.len, tiles.tile_len));
    tiles.bucket_bits = plan.bucket_bits();
    tiles.items = call.take<Item<Code>>(divide_up(plan.len, vector_bytes) * vector_bytes);
    tiles.starts = call.take<uint16_t>(size_t(tiles.count) * tiles.row_len());
    launch(call, tiles.count, SplitTiles<Code>{source, splitters, tiles, moved_values});
    launch(call, tiles.bucket_count(), SortLeaves<Code>{tiles, call.take<Item<Code>>(plan.len), sink});
}

template <class Code>
bool applies(size_t len) {
    constexpr size_t shared_bytes = SortLeaves<Code>::shape.large_shared_bytes;
    static_assert(!vendor::is_amd || shared_bytes < 64 << 10, "it must fit every AMD GPU");
    const bool fits_gpu = shared_bytes < vendor::max_shared_bytes();
    return Plan<Code>::least_len <= len && len <= Plan<Code>::most_len && fits_gpu;
}

template <class Code>
void sort(Call& call, const SortJob& job) {
    const Source<Code> source = {job.order<Code>(), {job.keys.input, job.key.size}, uint32_t(job.len), 0};
    Sink<Code> sink = {nullptr, 0, job.order<Code>(), {job.keys.output, job.key.size}, job.values};
    Column moved_values = {};
    if (job.values.size != 0 && job.values.is_in_place()) {
        moved_values =
            Column::of(job.values.input, call.take(job.len, job.values.size), nullptr, job.values.size);
        sink.values.input = moved_values.output;
    }
    sort_items(call, source, sink, moved_values);
}

}  // namespace
}  // namespace sample_sort

bool sample_sort_applies(const SortJob& job) {
    // The sort's scratch is several times the keys, which a caller who gave a spare wants to avoid.
    if (!job.is_whole() || !job.uses_all_bits() || job.keys.spare) return false;
    if (job.key.size == 8 && !any_built(8)) return false;
    return with_key_code(job.key.size,
                         [&](auto code) { return sample_sort::applies<decltype(code)>(job.len); });
}

bool sort_by_sampling(Call& call, const SortJob& job) {
    if (!sample_sort_applies(job)) return false;
    with_key_code(job.key.size, [&](auto code) { sample_sort::sort<decltype(code)>(call, job); });
    return true;
}

}  // namespace rocprim_shim
