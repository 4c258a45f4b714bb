// The host side of the sample sort. device/sort/sample/items.hpp describes the sort and defines its terms.
#include "device/sort/sample/alone.hpp"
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
    static_assert(SortAlone<Code>::capacity >= 2 << tuning::sample_sort_free_sample_bits,
                  "the keys outnumber their sample");
    static constexpr size_t most_len =
        lesser(max_buckets * most_mean_len, size_t(max_tiles) * SplitTiles<Code>::max_tile_len);
    static constexpr unsigned most_oversampling_bits = 6;
    size_t len;

    unsigned bucket_bits() const {
        const size_t for_speed =
            lesser(divide_up(len, tuning::sample_sort_short_bucket_len), tuning::sample_sort_busy_blocks);
        const size_t buckets = greater(for_speed, divide_up(len, most_mean_len));
        const unsigned bits = greater(bit_length(uint32_t(buckets - 1)), 1u);
        // Twice the buckets leave a leaf more room, and so may need a far shorter sample.
        const unsigned doubled_sample_bits = bits + 1 + needed_oversampling_bits(bits + 1);
        const bool spares_sample = doubled_sample_bits < bits + needed_oversampling_bits(bits) &&
                                   doubled_sample_bits <= tuning::sample_sort_ranked_bits;
        return spares_sample ? bits + 1 : bits;
    }

    // The sample has 2^oversampling_bits items for each bucket. The less room a leaf has to spare, the more
    // even the buckets must be. With these numbers, a bucket of random keys overflows its leaf less than once
    // in 500,000 times.
    unsigned needed_oversampling_bits(unsigned bucket_bits) const {
        const size_t room = (leaf_len << bucket_bits) / len;
        return room >= 8 ? 2 : room >= 4 ? 3 : room >= 3 ? 4 : most_oversampling_bits;
    }

    unsigned oversampling_bits() const {
        const unsigned needed = bucket_bits() + needed_oversampling_bits(bucket_bits());
        const unsigned sample_bits = greater(needed, tuning::sample_sort_free_sample_bits);
        // Once the sample needs a sort of its own, a longer sample costs little more.
        return sample_bits > tuning::sample_sort_ranked_bits ? most_oversampling_bits
                                                             : sample_bits - bucket_bits();
    }

    uint32_t tile_len() const {
        constexpr size_t step = threads * striped_batch;
        const size_t wanted = divide_up(len, step * tuning::sample_sort_busy_blocks) * step;
        return uint32_t(lesser<size_t>(wanted, SplitTiles<Code>::max_tile_len));
    }
};

// One sort of items: of all the keys, or of a sample.
template <class Code>
struct Task {
    Source<Code> source;
    Sink<Code> sink;
    OrderVerdicts verdicts;
    // These two are absent for a sample.
    Column moved_values;
    OrderedColumns columns;
};

template <class Code>
void sort_items(Call& call, const Task<Code>& task);

template <class Code>
const Item<Code>* find_splitters(Call& call, const Task<Code>& outer, const Plan<Code>& plan) {
    Task<Code> task = {outer.source, {}, outer.verdicts, {}, {}};
    task.source.sample_bits = plan.bucket_bits() + plan.oversampling_bits();
    task.sink.items = call.take<Item<Code>>(size_t(1) << plan.bucket_bits());
    task.sink.skipped_bits = plan.oversampling_bits();
    if (task.source.len() <= RankSample<Code>::max_len)
        launch(call, task.source.len() / RankSample<Code>::items_per_block + task.verdicts.blocks(),
               RankSample<Code>{task.source, task.sink, task.verdicts});
    else
        sort_items(call, task);
    return task.sink.items;
}

template <class Code>
void sort_items(Call& call, const Task<Code>& task) {
    const Call::Scope scope(call);
    const Plan<Code> plan = {task.source.len()};
    const Item<Code>* const splitters = find_splitters(call, task, plan);

    Tiles<Code> tiles = {};
    tiles.tile_len = plan.tile_len();
    tiles.count = uint32_t(divide_up(plan.len, tiles.tile_len));
    tiles.bucket_bits = plan.bucket_bits();
    tiles.items = call.take<Item<Code>>(divide_up(plan.len, vector_bytes) * vector_bytes);
    tiles.starts = call.take<uint16_t>(size_t(tiles.count) * tiles.row_len());
    launch(call, tiles.count,
           SplitTiles<Code>{task.source, splitters, tiles, task.moved_values, task.verdicts});
    launch(call, tiles.bucket_count(),
           SortLeaves<Code>{tiles, call.take<Item<Code>>(plan.len), task.sink, task.verdicts, task.columns});
}

template <class Code>
bool applies(size_t len) {
    constexpr size_t shared_bytes = SortLeaves<Code>::shape.large_shared_bytes;
    static_assert(!vendor::is_amd || shared_bytes < 64 << 10, "it must fit every AMD GPU");
    const bool fits_gpu = shared_bytes < vendor::max_shared_bytes();
    return len <= Plan<Code>::most_len && fits_gpu;
}

template <class Code>
void sort(Call& call, const SortJob& job) {
    const Source<Code> source = {job.order<Code>(), {job.keys.input, job.key.size}, uint32_t(job.len), 0};
    const StoreWord keys = {job.discards_keys ? nullptr : job.keys.output, job.key.size};
    const Sink<Code> sink = {nullptr, 0, job.order<Code>(), keys, job.values};
    if (job.len <= SortAlone<Code>::capacity) return launch(call, 1, SortAlone<Code>{source, sink});

    Task<Code> task = {source, sink, take_order_verdicts(call, job), {}, ordered_columns(job)};
    if (job.values.size != 0 && job.values.is_in_place()) {
        task.moved_values =
            Column::of(job.values.input, call.take(job.len, job.values.size), nullptr, job.values.size);
        task.sink.values.input = task.moved_values.output;
    }
    sort_items(call, task);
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
