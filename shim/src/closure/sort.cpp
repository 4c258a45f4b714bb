// Sorts by a closure: by a key, which the built-in sorts take, and by a comparison.
#include <utility>

#include "device/closure/keys.hpp"
#include "device/closure/merge_sort.hpp"
#include "device/sort/index_in_segment.hpp"
#include "program.hpp"
#include "src/algorithms.hpp"
#include "src/sort/job.hpp"

namespace rocprim_shim {
namespace {

// The elements that a sort can move: those up to the end of the last segment.
size_t len_to_sort(const ClosureJob& job, const rocprim_shim_sorted& sorted) {
    require(job.len <= segment_limit, "the input is too long to sort by a closure");
    require(sorted.size != 0 || job.segments.may_cover(job.len), "the segments must cover the elements");
    return job.segments.extent;
}

// `order` has, for each place, the index in the whole array of the element that goes there.
void finish(Call& call, const Segments& segments, const uint32_t* order, const rocprim_shim_sorted& sorted) {
    const size_t len = segments.extent;
    if (sorted.size == 0)
        return map(call, len, LoadOrderInSegment{order, {segments}}, store_integers(sorted.indices));
    gather_column(call, Column::in_place(sorted.elements, sorted.size), order, len);
}

// ---- By a key.

// The narrowest word of at least these bytes that the vendor's sorts are built for; or else the narrowest.
size_t column_size_for(size_t bytes) {
    const size_t narrowest = size_t(1) << constant_bit_length(bytes - 1);
    for (size_t size = narrowest; size <= sizeof(uint64_t); size *= 2)
        if (any_integer_built(size)) return size;
    return narrowest;
}

// `job` has no keys or values yet.
void sort_column(Call& call, SortJob job, StoreWord keys, size_t key_bytes, Column values) {
    const Call::Scope scope(call);
    job.key = {Kind::Unsigned, 0, keys.size};
    job.bits = {0, unsigned(8 * key_bytes)};
    job.keys = Column::in_place(keys.data, keys.size);
    job.values = values;
    sort_words(call, job);
}

// A key of several words takes a stable sort by each, from the least significant.
void sort_by_key(Call& call, const ClosureJob& job, size_t key_bytes, rocprim_shim_method method,
                 const rocprim_shim_plan* plan, const rocprim_shim_sorted& sorted) {
    constexpr size_t word_bytes = sizeof(uint64_t);
    const size_t words = divide_up(key_bytes, word_bytes);
    require(words != 0 && words <= max_key_words && words * word_bytes == job.shape.item_bytes,
            "the key's size is not that of an item");
    const size_t len = len_to_sort(job, sorted);
    if (job.segments.covered == 0) return;
    const auto bytes_in = [&](size_t word) { return lesser(key_bytes - word * word_bytes, word_bytes); };
    SortJob each_sort = {};
    each_sort.method = method;
    each_sort.len = len;
    each_sort.segments = job.segments;
    each_sort.plan = plan;

    uint32_t* const order = call.take<uint32_t>(len);
    {
        const Call::Scope scope(call);
        KeysJob keys = {len, {}};
        for (size_t word = 0; word < words; ++word) {
            const size_t size = column_size_for(bytes_in(word));
            keys.columns[word] = {call.take(len, size), size};
        }
        job.launch(call, "make_keys", blocks_for(len, map_items_of(job.shape) * block_threads), keys);

        const Column elements = Column::in_place(sorted.elements, sorted.size);
        const bool elements_move_with_keys = words == 1 && sorted.size != 0 && elements.has_words();
        if (elements_move_with_keys)
            return sort_column(call, each_sort, keys.columns[0], key_bytes, elements);

        map(call, len, LoadIndexInSegment{Segments::whole(len)}, StoreWord{order, sizeof *order});
        for (size_t word = 0; word < words; ++word) {
            // The first column is the widest, and is free once it has been sorted.
            const StoreWord column = {keys.columns[0].data, keys.columns[word].size};
            if (word > 0)
                gather(call, CopyElement::of(keys.columns[word].data, column.data, column.size),
                       {order, sizeof *order}, len);
            sort_column(call, each_sort, column, bytes_in(word), Column::in_place(order, sizeof *order));
        }
    }
    finish(call, job.segments, order, sorted);
}

// ---- By a comparison.

struct MergePass {
    size_t run_len;
    bool is_shifted;
};

// Once the runs are as long as any segment, each segment crosses at most one of their ends. One pass then
// takes the odd ends, and a shifted one the even ends.
std::vector<MergePass> merge_passes(const Segments& segments, size_t tile_len) {
    const auto may_cross_multiples_of = [&](size_t run_len) {
        const bool rows_fit = segments.are_rows() && run_len % segments.stride == 0;
        return run_len < segments.extent && !rows_fit;
    };
    std::vector<MergePass> passes;
    for (size_t run_len = tile_len; may_cross_multiples_of(run_len); run_len *= 2) {
        passes.push_back({run_len, false});
        if (run_len < segments.longest) continue;
        if (may_cross_multiples_of(2 * run_len)) passes.push_back({run_len, true});
        break;
    }
    return passes;
}

void merge_sort(Call& call, const ClosureJob& job, uint32_t* order) {
    const Call::Scope scope(call);
    const size_t len = job.segments.extent;
    const size_t tile_len = merge_items_of(job.shape) * block_threads;
    const size_t tiles = divide_up(len, tile_len);
    const std::vector<MergePass> passes = merge_passes(job.segments, tile_len);

    MergeSortJob step = {};
    step.segments = job.segments;
    step.output = call.take(passes.empty() ? 0 : len, job.shape.item_bytes);
    void* spare = call.take(passes.size() < 2 ? 0 : len, job.shape.item_bytes);
    step.tile_runs = call.take<TileRuns>(tiles);
    step.crossed_in = call.take<uint32_t>(tiles);
    step.order = passes.empty() ? order : nullptr;
    if (!passes.empty()) call.set(step.crossed_in, 0, tiles * sizeof *step.crossed_in);
    job.launch(call, "sort_tiles", tiles, step);

    for (const MergePass& pass : passes) {
        std::swap(step.output, spare);
        step.input = spare;
        step.run_len = uint32_t(pass.run_len);
        step.is_shifted = pass.is_shifted;
        step.pass += 1;
        step.order = step.pass == passes.size() ? order : nullptr;
        job.launch(call, "split_runs", divide_up(tiles, block_warps * tiles_split_by_warp), step);
        job.launch(call, "merge_tiles", tiles, step);
    }
}

void sort_by(Call& call, const ClosureJob& job, const rocprim_shim_sorted& sorted) {
    require(job.shape.item_bytes <= tuning::closure_merge_bytes, "the items are too wide to merge");
    const size_t len = len_to_sort(job, sorted);
    if (job.segments.covered == 0) return;
    uint32_t* const order = call.take<uint32_t>(len);
    merge_sort(call, job, order);
    finish(call, job.segments, order, sorted);
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_closure_sort_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                     const rocprim_shim_closure_args* args, size_t key_bytes,
                                                     rocprim_shim_method method,
                                                     const rocprim_shim_plan* plan,
                                                     rocprim_shim_sorted sorted) {
    return run_closure(queue, scratch, args, [&](Call& call, const ClosureJob& job) {
        sort_by_key(call, job, key_bytes, method, plan, sorted);
    });
}

rocprim_shim_status rocprim_shim_closure_sort_by(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_closure_args* args,
                                                 rocprim_shim_sorted sorted) {
    return run_closure(queue, scratch, args,
                       [&](Call& call, const ClosureJob& job) { sort_by(call, job, sorted); });
}
