// Computes: one thread's share of the stable merge of two sorted inputs.
// Method: merge path (Green, McColl and Bader, 2012). A binary search finds how far the merge has got in each
//   input at the thread's first output. That point is the split, and the output's index is its diagonal. The
//   thread then merges serially from the split. In this example the first 4 outputs take 3 elements of the
//   first input, so the split at diagonal 4 is 3:
//
//       first    1 3 4 | 8          second   2 | 4 9          merged   1 2 3 4 | 4 8 9
//
//   If the inputs are not sorted, the splits are still within the inputs. But they may cross: a later split
//   may lie before an earlier split in one input.
// Shared memory and barriers: none.
#pragma once

#include "device/core/search.hpp"

namespace rocprim_shim {

// How many of the first `diagonal` outputs come from the first input. `is_second_less(i, j)` says whether
// element j of the second input sorts before element i of the first.
template <class IsSecondLess>
__device__ uint32_t merge_path(uint32_t diagonal, uint32_t first_len, uint32_t second_len,
                               IsSecondLess is_second_less) {
    const uint32_t fewest = diagonal > second_len ? diagonal - second_len : 0;
    const uint32_t most = lesser(diagonal, first_len);
    return partition_point(fewest, most, [&](uint32_t i) { return !is_second_less(i, diagonal - 1 - i); });
}

// A serial merge of two ranges of one array. It holds the next item of each range in registers.
template <class Item>
struct SerialMerge {
    uint32_t first;
    uint32_t first_end;
    uint32_t second;
    uint32_t second_end;
    Item first_item;
    Item second_item;

    // Whether the next output comes from the second range, given whether `second_item` sorts
    // before `first_item`.
    __device__ bool takes_second(bool is_second_less) const {
        return second < second_end && (first >= first_end || is_second_less);
    }

    // Moves past the next output, and returns that output's position. `item_at(position)` loads an item.
    // `item_at` may be given a position past the end of both ranges, and the item that it returns is
    // then not used.
    template <class ItemAt>
    __device__ uint32_t advance(bool is_from_second, ItemAt item_at) {
        const uint32_t taken = is_from_second ? second : first;
        first += !is_from_second;
        second += is_from_second;
        const Item next = item_at(taken + 1);
        first_item = choose(is_from_second, first_item, next);
        second_item = choose(is_from_second, next, second_item);
        return taken;
    }
};

}  // namespace rocprim_shim
