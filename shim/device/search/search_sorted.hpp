// Computes: the lower or the upper bound of each needle, in the matching segment of sorted keys.
// Method: a binary search for each needle, run by `ForEach`.
// Shared memory and barriers: `CheckedSearch` has those of `FindFirst`.
#pragma once
#include "device/block/find_first.hpp"
#include "device/block/out_of_order.hpp"
#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct SearchSorted {
    LoadRank keys;
    LoadRank needles;
    Segments key_segments;
    // There are as many needle segments as key segments, with no gaps between them. A needle after the last
    // segment has no keys to search, and gets position 0.
    Segments needle_segments;
    bool finds_upper;
    StoreWord positions;
    // The last segment that this thread found, from which the next search starts.
    size_t segment = 0;

    __device__ void operator()(size_t needle) {
        segment = needle_segments.seek(needle, segment);
        if (segment == needle_segments.count) return positions(needle, 0);
        const size_t begin = key_segments.begin(segment);
        const size_t len = key_segments.end(segment) - begin;
        const auto ranks = [&](size_t i) { return keys(begin + i); };
        const uint64_t rank = needles(needle);
        positions(needle, finds_upper ? upper_bound(ranks, len, rank) : lower_bound(ranks, len, rank));
    }
};

// A search and a check of the keys' order. A search of a few needles waits for one load after another, and
// the other blocks make the check meanwhile.
struct CheckedSearch {
    static constexpr LaunchShape shape = {};
    ForEach<SearchSorted> search;
    FindFirst<IsOutOfOrder> check;

    __device__ void operator()() const {
        search();
        if (check.len != 0) check();
    }
};

}  // namespace rocprim_shim
