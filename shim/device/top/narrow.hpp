// Computes: the steps before and after the inner top-k of a top-k by narrowing, which is for a k that does
//   not fit shared memory. The first k nodes of level 1 of the tree of minima name the chunks that hold the
//   results. Those chunks, copied in their input order, form a short row with the same top k as the segment.
// Method: two uses of `Map`. `LoadShortRow` makes the short rows. `LoadIndexInInput` turns the indices of the
//   rows' top k back into indices in the segments.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/top/min_tree.hpp"

namespace rocprim_shim {

template <class Code>
struct ShortRows {
    static constexpr unsigned chunk_bits = MinTree<Code>::full_chunk_bits;
    static constexpr size_t chunk_len = 1 << chunk_bits;

    MinTree<Code> tree;
    size_t k;
    // For each segment, the numbers of k chunks, in rising order.
    const uint32_t* chunks;

    SHIM_FN size_t row_len() const { return k << chunk_bits; }

    // The index in the segment of the key at `index_in_row`. For padding, the index is past the
    // segment's end.
    //
    // Padding may tie with a key, so it must come after every key. But chunk 0 starts at an aligned
    // address, which may be before the segment. Those positions are skipped, and the row ends with that
    // much more padding.
    __device__ size_t index_in_segment(size_t segment, size_t index_in_row) const {
        const uint32_t* segment_chunks = chunks + segment * k;
        const size_t first_position = tree.level_of(segment, 0, tree.extent_of(segment)).begin;
        const size_t skipped = segment_chunks[0] == 0 ? first_position : 0;
        const size_t index_in_chunks = index_in_row + skipped;
        const size_t listed = index_in_chunks >> chunk_bits;
        if (listed >= k) return all_ones<size_t>;
        const size_t position = (size_t(segment_chunks[listed]) << chunk_bits) + index_in_chunks % chunk_len;
        return position - first_position;
    }
};

template <class Code>
struct LoadShortRow {
    ShortRows<Code> rows;

    __device__ uint64_t operator()(size_t i) const {
        const MinTree<Code>& tree = rows.tree;
        const size_t segment = i / rows.row_len();
        const size_t index = rows.index_in_segment(segment, i % rows.row_len());
        if (index >= tree.segments.length(segment)) return tree.order.last_key();
        return LoadWord{tree.keys, tree.key_size}(tree.segments.begin(segment) + index);
    }
};

template <class Code>
struct LoadIndexInInput {
    ShortRows<Code> rows;
    const uint32_t* indices_in_rows;
    size_t results_per_segment;

    __device__ uint64_t operator()(size_t i) const {
        return rows.index_in_segment(i / results_per_segment, indices_in_rows[i]);
    }
};

}  // namespace rocprim_shim
