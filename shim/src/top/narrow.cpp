// Top-k for a k that is too large for shared memory, but is still a small share of the keys. It makes two
// smaller top-k calls. The first, on the minima of the chunks, finds k chunks. It may narrow in its turn, on
// a 32nd of the data. The second is on the keys of those chunks. With only 32 for each result, it sorts them.
#include "device/top/narrow.hpp"

#include "tree.hpp"

namespace rocprim_shim {
namespace {

// An ascending sort of `count` rows of keys, with no columns yet.
SortJob sort_of_rows(Format key, size_t count, size_t row_len) {
    SortJob job = {};
    job.key = key;
    job.method = ROCPRIM_SHIM_METHOD_AUTO;
    job.bits = {0, key.bits()};
    job.len = count * row_len;
    job.segments = Segments::rows(count, row_len, row_len);
    return job;
}

// Writes for each segment the numbers of the k chunks that hold its results, in rising order. The tree has
// one level above the keys, and no memory for it yet.
template <class Code>
void find_chunks(Call& call, MinTree<Code> tree, size_t k, uint32_t* chunks) {
    const Call::Scope scope(call);
    const size_t count = tree.segments.count;
    const size_t row_len = tree.minima_per_segment();
    tree.minima = call.take<Code>(count * row_len);
    // A chunk past the end of its segment keeps this greatest rank, and loses any tie by its position. A
    // short segment may choose some all the same, and they become padding.
    call.set(tree.minima, 0xFF, count * row_len * sizeof(Code));
    build_levels(call, tree, 1);

    Code* unused_results = call.take<Code>(count * k);
    const SortJob of_minima = sort_of_rows(format_of<Code>(), count, row_len);
    top(call, {of_minima, tree.minima, 0, k, unused_results, {chunks, sizeof *chunks}});

    // Ties go by position in the short row, so the chunks must be in the order of the input.
    SortJob of_chunks = sort_of_rows(format_of<uint32_t>(), count, k);
    of_chunks.keys = Column::in_place(chunks, sizeof *chunks);
    sort(call, of_chunks);
}

template <class Code>
void top_of_short_rows(Call& call, const TopJob& job, const ShortRows<Code>& rows) {
    const size_t count = job.sort.segments.count;
    const size_t result_count = count * job.results_per_segment();
    void* keys = call.take(count * rows.row_len(), job.key_size());
    uint32_t* indices_in_rows = call.take<uint32_t>(result_count);
    map(call, count * rows.row_len(), LoadShortRow<Code>{rows}, StoreWord{keys, job.key_size()});

    SortJob of_rows = sort_of_rows(job.sort.key, count, rows.row_len());
    of_rows.descending = job.sort.descending;
    of_rows.bits = job.sort.bits;
    top(call, {of_rows, keys, job.first, job.k, job.top_keys, {indices_in_rows, sizeof *indices_in_rows}});
    map(call, result_count, LoadIndexInInput<Code>{rows, indices_in_rows, job.results_per_segment()},
        job.indices);
}

template <class Code>
bool narrow(Call& call, const TopJob& job) {
    if (!is_built<uint32_t>() || !is_built<Code>()) return false;
    ShortRows<Code> rows = {tree_of_keys<Code>(job), job.k, nullptr};
    add_level(rows.tree, MinTree<Code>::full_chunk_bits);
    const size_t count = job.sort.segments.count;
    const size_t minima_bytes = rows.tree.minima_per_segment() * sizeof(Code);
    const size_t row_bytes = rows.row_len() * (job.key_size() + sizeof(uint32_t));
    if (!job.is_lighter_than_sort(count * (minima_bytes + row_bytes))) return false;

    uint32_t* chunks = call.take<uint32_t>(count * job.k);
    find_chunks(call, rows.tree, job.k, chunks);
    rows.chunks = chunks;
    top_of_short_rows(call, job, rows);
    return true;
}

}  // namespace

bool top_by_narrowing(Call& call, const TopJob& job) {
    if (job.sort.segments.longest / tuning::narrow_keys_per_result < job.k) return false;
    bool is_queued = false;
    with_key_code(job.key_size(), [&](auto code) { is_queued = narrow<decltype(code)>(call, job); });
    return is_queued;
}

}  // namespace rocprim_shim
