// Computes: the lower or the upper bound of each needle, in the matching segment of sorted keys.
// Method: a binary search for each needle, run by `ForEach`.
// Shared memory and barriers: `CheckedSearch` has those of `FindFirst`.
#pragma once
#include "device/block/find_first.hpp"
#include "device/block/out_of_order.hpp"
#include "device/core/access.hpp"
#include "device/core/map.hpp"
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
        const uint64_t rank = needles(needle);
        size_t position = 0;
        if (finds_upper || rank != 0) {
            with_word(keys.keys.size, [&](auto word) {
                const auto* const first = static_cast<const decltype(word)*>(keys.keys.data) + begin;
                position = count_up_to(first, len, finds_upper ? rank : rank - 1);
            });
        }
        positions(needle, position);
    }

    // How many of the keys have a rank of at most `last_rank`. Every lane makes the same number of steps, and
    // no step branches.
    template <class W>
    __device__ size_t count_up_to(const W* first, size_t len, uint64_t last_rank) const {
        using Code = CodeOf<W>;
        const W* low = first;
#pragma unroll 1
        for (; len != 0; len /= 2) {
            const bool is_counted = Code(keys.of_key(low[len / 2])) <= Code(last_rank);
            low += is_counted ? len - len / 2 : 0;
        }
        return low - first;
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
        if (check.alarm.word) check();
    }
};

}  // namespace rocprim_shim
