// Sorts by a closure. If the closure gives a key, the built-in sorts order the keys. If the closure is a
// comparison, a merge sort calls it.
#include <utility>

#include "device/block/index_in_segment.hpp"
#include "device/closure/keys.hpp"
#include "device/closure/merge_sort.hpp"
#include "device/closure/tuning.hpp"
#include "host/built_types.hpp"
#include "src/closure/program.hpp"
#include "src/movement/movement.hpp"
#include "src/sort/sort.hpp"

namespace rocprim_shim {
namespace {

using SortArgs = rocprim_shim_closure_sort_args;

// Checks the job, and returns how many elements the sort can move: all up to the end of the last segment.
size_t len_to_sort(const ClosureJob& job, const SortArgs& args) {
    require(job.len <= segment_limit, "the input is too long to sort by a closure");
    require(args.element_size != 0 || job.segments.may_cover(job.len),
            "the segments must cover the elements");
    return job.segments.extent;
}

// Writes the result, which is either the indices or the permuted elements. `order[i]` is the index, in the
// whole array, of the element that goes to position i.
void finish(Call& call, const Segments& segments, const uint32_t* order, const SortArgs& args) {
    const size_t len = segments.extent;
    if (args.element_size == 0)
        return map(call, len, LoadOrderInSegment{order, {segments}}, store_integers(args.indices));
    gather_column(call, Column::in_place(args.elements, args.element_size), order, len);
}

// ---- By a key.

// The size of the narrowest word that holds `bytes` bytes and for which the vendor's sorts are built. If
// there is no such word, the size of the narrowest word that holds `bytes` bytes.
size_t column_size_for(size_t bytes) {
    const size_t narrowest = size_t(1) << constant_bit_length(bytes - 1);
    for (size_t size = narrowest; size <= sizeof(uint64_t); size *= 2)
        if (any_integer_built(size)) return size;
    return narrowest;
}

// A key of several words takes one stable sort for each word, starting with the least significant.
void sort_by_key(Call& call, const ClosureJob& job, const SortArgs& args) {
    const size_t key_bytes = args.key_bytes;
    constexpr size_t word_bytes = sizeof(uint64_t);
    const size_t words = divide_up(key_bytes, word_bytes);
    require(words != 0 && words <= max_key_words && words * word_bytes == job.shape.item_bytes,
            "the key's size is not that of an item");
    const size_t len = len_to_sort(job, args);
    if (job.segments.covered == 0) return;
    const auto bytes_in = [&](size_t word) { return lesser(key_bytes - word * word_bytes, word_bytes); };
    const auto sort_by_word = [&](size_t word, StoreWord column) {
        SortJob by_word = SortJob::of_words(column.size, unsigned(8 * bytes_in(word)), job.segments);
        by_word.method = args.method;
        by_word.plan = args.plan;
        by_word.keys = Column::in_place(column.data, column.size);
        return by_word;
    };

    uint32_t* const order = call.take<uint32_t>(len);
    {
        const Call::Scope scope(call);
        KeysJob keys = {len, {}};
        for (size_t word = 0; word < words; ++word) {
            const size_t size = column_size_for(bytes_in(word));
            keys.columns[word] = {call.take(len, size), size};
        }
        job.launch(call, "make_keys", blocks_for(len, map_items_of(job.shape) * block_threads), keys);

        const Column elements = Column::in_place(args.elements, args.element_size);
        const bool elements_move_with_keys = words == 1 && args.element_size != 0 && elements.has_words();
        SortJob first_sort = sort_by_word(0, keys.columns[0]);
        if (elements_move_with_keys) {
            first_sort.values = elements;
            sort(call, first_sort);
            return;
        }

        sort_with_indices(call, first_sort, Segments::whole(len), {order, sizeof *order});
        for (size_t word = 1; word < words; ++word) {
            // The first column is the widest, and is free once it has been sorted.
            const StoreWord column = {keys.columns[0].data, keys.columns[word].size};
            gather(call, CopyElement::of(keys.columns[word].data, column.data, column.size),
                   {order, sizeof *order}, len);
            SortJob next_sort = sort_by_word(word, column);
            next_sort.values = Column::in_place(order, sizeof *order);
            sort(call, next_sort);
        }
    }
    finish(call, job.segments, order, args);
}

// ---- By a comparison.

struct MergePass {
    size_t run_len;
    bool is_shifted;
};

// Lists the passes, which double the length of the sorted runs. Once the runs are as long as the longest
// segment, each segment crosses at most one boundary between runs. One pass then merges across the odd
// boundaries, and a shifted pass merges across the even boundaries.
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

void sort_by_comparison(Call& call, const ClosureJob& job, const SortArgs& args) {
    require(job.shape.item_bytes <= tuning::closure_merge_bytes, "the items are too wide to merge");
    const size_t len = len_to_sort(job, args);
    if (job.segments.covered == 0) return;
    uint32_t* const order = call.take<uint32_t>(len);
    merge_sort(call, job, order);
    finish(call, job.segments, order, args);
}

void sort_by_closure(Call& call, const SortArgs& args) {
    const ClosureJob job = ClosureJob::checked(args.closure);
    if (args.key_bytes != 0)
        sort_by_key(call, job, args);
    else
        sort_by_comparison(call, job, args);
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_closure_sort, sort_by_closure)

}  // namespace rocprim_shim
