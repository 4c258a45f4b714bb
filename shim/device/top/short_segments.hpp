// Computes: the steps around a selection from long segments, of which some may be shorter than k.
// Method: for the selection, a short segment is replaced by the first k keys of the array. Each short
//   segment is then copied to a row of k keys, which ends in padding. The sorted rows overwrite the wrong
//   results.
// Shared memory and barriers: none.
#pragma once
#include "device/top/results.hpp"

namespace rocprim_shim {

// A `ForEach` body over the segments, which writes offsets with from k to `longest` keys between them.
struct ReplaceOddSegment {
    Segments segments;
    size_t k;
    size_t longest;
    uint32_t* begins;
    uint32_t* ends;

    __device__ void operator()(size_t segment) const {
        const size_t len = segments.length(segment);
        const bool is_replaced = len < k || len > longest;
        begins[segment] = uint32_t(is_replaced ? 0 : segments.begin(segment));
        ends[segment] = uint32_t(is_replaced ? k : segments.end(segment));
    }
};

// A `ForEach` body over the keys of the rows. The padding ties with the last keys at worst, and a stable sort
// then leaves the padding after them.
struct CopyShortSegment {
    TopInput<uint64_t> input;
    size_t k;
    StoreWord rows;

    __device__ void operator()(size_t i) const {
        const size_t segment = i / k;
        const size_t index = i % k;
        const size_t len = input.segments.length(segment);
        const bool has_key = len < k && index < len;
        rows(i, has_key ? input.keys(input.segments.begin(segment) + index) : input.order.last_key());
    }
};

// A `ForEach` body over the results.
struct WriteShortResult {
    Segments segments;
    // The sorted rows. If a segment has one result, a short segment has only padding, and the rows are not
    // read.
    LoadWord keys;
    const uint32_t* indices;
    TopOutput output;

    __device__ void operator()(size_t result) const {
        const size_t segment = result / output.per_segment();
        const size_t position = output.first + result % output.per_segment();
        const size_t len = segments.length(segment);
        if (len >= output.k) return;
        const size_t from = segment * output.k + position;
        output.keys(result, position < len ? keys(from) : 0);
        output.indices(result, position < len ? indices[from] : all_ones<uint64_t>);
    }
};

}  // namespace rocprim_shim
