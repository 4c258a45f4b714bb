// Top-k for a k that is too large for a descent, but is still a small share of the keys. A radix select on
// the minima of the chunks finds the k chunks that hold the results. A second top-k then selects among the
// keys of those chunks.
#include "device/top/narrow.hpp"

#include "device/top/tuning.hpp"
#include "src/top/tree.hpp"

namespace rocprim_shim {
namespace {

// Writes for each segment the numbers of the k chunks that hold its results, in rising order. The tree has
// one level above the keys, and that level has no memory yet.
template <class Code>
void find_chunks(Call& call, MinTree<Code> tree, size_t k, uint32_t* chunks) {
    const Call::Scope scope(call);
    const size_t count = tree.segments.count;
    const size_t row_len = tree.minima_per_segment();
    tree.minima = call.take<Code>(count * row_len);
    // A chunk past the end of its segment keeps the greatest rank, which is set here, and loses any tie by
    // its position. A short segment may still choose such chunks, which then become padding.
    call.set(tree.minima, 0xFF, count * row_len * sizeof(Code));
    build_levels(call, tree, 1);

    const SortJob of_minima =
        SortJob::of_words(sizeof(Code), 8 * sizeof(Code), Segments::rows(count, row_len, row_len));
    const StoreWord unused_results = {call.take<Code>(count * k), sizeof(Code)};
    // Ties go by position in the short row, so the chunks must be in the order of the input.
    select_in_input_order(call, {of_minima, tree.minima, {0, k, unused_results, {chunks, sizeof *chunks}}});
}

template <class Code>
void top_of_short_rows(Call& call, const TopJob& job, const ShortRows<Code>& rows) {
    const size_t count = job.sort.segments.count;
    const size_t result_count = count * job.output.per_segment();
    void* keys = call.take(count * rows.row_len(), job.key_size());
    uint32_t* indices_in_rows = call.take<uint32_t>(result_count);
    map(call, count * rows.row_len(), LoadShortRow<Code>{rows}, StoreWord{keys, job.key_size()});

    TopOutput in_rows = job.output;
    in_rows.indices = {indices_in_rows, sizeof *indices_in_rows};
    top(call, {job.sort.of_rows(count, rows.row_len()), keys, in_rows});
    map(call, result_count, LoadIndexInInput<Code>{rows, indices_in_rows, job.output.per_segment()},
        job.output.indices);
}

template <class Code>
bool narrow(Call& call, const TopJob& job) {
    ShortRows<Code> rows = {tree_of_keys<Code>(job), job.output.k, nullptr};
    add_level(rows.tree, MinTree<Code>::full_chunk_bits);
    const size_t count = job.sort.segments.count;
    const size_t minima_bytes = rows.tree.minima_per_segment() * sizeof(Code);
    const size_t row_bytes = rows.row_len() * (job.key_size() + sizeof(uint32_t));
    if (!job.is_lighter_than_sort(count * (minima_bytes + row_bytes))) return false;

    uint32_t* chunks = call.take<uint32_t>(count * job.output.k);
    find_chunks(call, rows.tree, job.output.k, chunks);
    rows.chunks = chunks;
    top_of_short_rows(call, job, rows);
    return true;
}

}  // namespace

bool top_by_narrowing(Call& call, const TopJob& job) {
    if (job.sort.segments.longest / tuning::narrow_keys_per_result < job.output.k) return false;
    return with_key_code(job.key_size(), [&](auto code) { return narrow<decltype(code)>(call, job); });
}

}  // namespace rocprim_shim
