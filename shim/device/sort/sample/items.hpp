// The terms of the sample sort, its items, and where the items come from and go to.
//
// The sort is for whole arrays that are so short that launches cost more than bytes. It takes three launches,
// and has no step that plans the next. A few thousand keys take one launch (alone.hpp).
//
//   item      A key's rank, with the key's position. No two items are equal, so any order of work gives a
//             stable result, and equal keys are divided as evenly as any others.
//   sample    Items from evenly spread positions. `RankSample` sorts a short sample. The sort calls itself
//             for a longer sample, which takes two more launches.
//   splitter  Every so many items of the sorted sample.
//   bucket    The items from one splitter up to the next.
//   tile      Consecutive items, which one block of `SplitTiles` orders by bucket. A tile stays where it is.
//   fragment  The items of one bucket in one tile.
//   leaf      A bucket, as one block of `SortLeaves` gathers it from its fragments and sorts it.
//
// Here are 12 keys, with tiles of 4 and the splitters 20 and 35:
//
//                       tile 0              tile 1             tile 2
//     before the split  31 12 35 20         38 33 15 30        24 36 11 39
//     after the split   [12] [31 20] [35]   [15] [33 30] [38]  [11] [24] [36 39]     [ ] is a fragment
//     the starts        0, 1, 3             0, 1, 3            0, 1, 2
//
// The starts of a bucket's fragments add up to the bucket's position in the output: 3 for the second bucket,
// and 8 for the third.
#pragma once
#include "device/block/bucket_sort.hpp"
#include "device/sort/column.hpp"
#include "device/sort/ordered_input.hpp"
#include "device/sort/sample/tuning.hpp"

namespace rocprim_shim::sample_sort {

constexpr unsigned threads = tuning::sample_sort_threads;
constexpr unsigned max_buckets = threads * tuning::sample_sort_buckets_per_thread;
constexpr unsigned max_tiles = threads * tuning::sample_sort_tiles_per_thread;

// An item's `position` is twice its key's position, plus 1 if the key is -0. That key has the rank of +0, so
// the rank alone cannot give it back.
template <class Code>
using Item = Candidate<Code, sizeof(Code) == 4 ? 8 : 4>;

template <unsigned Rounds>
using Striped = StripedItems<threads, Rounds>;

// The items to sort: those of all the keys, or those of a sample.
template <class Code>
struct Source {
    KeyOrder<Code> order;
    LoadWord keys;
    uint32_t key_count;
    // A sample has 2^sample_bits items. 0 stands for all the keys.
    unsigned sample_bits;

    SHIM_FN uint32_t len() const { return sample_bits == 0 ? key_count : 1u << sample_bits; }

    // Loads this thread's striped items of a range that starts at `first`.
    template <unsigned Rounds>
    __device__ void load(uint32_t first, Striped<Rounds> range, Item<Code> (&items)[Rounds]) const {
        uint32_t positions[Rounds];
        range.for_each_in_batches([&](unsigned k) { positions[k] = first + range.clamped(k); });
        if (sample_bits != 0)
            range.for_each_in_batches(
                [&](unsigned k) { positions[k] = pick_in_stretch(positions[k], sample_bits, key_count); });
        // All the loads are started before the first key is used.
        Code loaded[Rounds];
        with_key_word<Code>(keys.size, [&](auto word) {
            const auto* const words = static_cast<const decltype(word)*>(keys.data);
            range.for_each_in_batches([&](unsigned k) { loaded[k] = words[positions[k]]; });
        });
        range.for_each_in_batches([&](unsigned k) {
            const bool is_negative_zero = order.is_float() && loaded[k] == order.sign_bit;
            items[k] = {2 * positions[k] + is_negative_zero, order.rank(loaded[k])};
        });
    }
};

// Where the sorted items go. Each output may be absent.
template <class Code>
struct Sink {
    // This gets only one item in 2^skipped_bits.
    Item<Code>* items;
    unsigned skipped_bits;
    // The order must use all the bits of a key, unless the keys are absent.
    KeyOrder<Code> order;
    StoreWord keys;
    // With a null input, a key's value is its position.
    Column values;

    __device__ void store_item(uint32_t index, const Item<Code>& item) const {
        if (index >> skipped_bits << skipped_bits == index) items[index >> skipped_bits] = item;
    }

    // Stores this thread's striped items. `item_of(k)` gives item k, and `index_of(k)` its index in the
    // outputs. `IsWhole` is for a block that stores all the items at once. It adds a barrier, so that the
    // values may be in place.
    template <bool IsWhole = false, unsigned Rounds, class ItemOf, class IndexOf>
    __device__ void store(Striped<Rounds> own, ItemOf item_of, IndexOf index_of) const {
        if (items) own.for_each([&](unsigned k) { store_item(index_of(k), item_of(k)); });
        if (keys.data)
            with_key_word<Code>(keys.size, [&](auto word) {
                using W = decltype(word);
                own.for_each([&](unsigned k) {
                    const Item<Code> item = item_of(k);
                    static_cast<W*>(keys.data)[index_of(k)] =
                        W(order.decode(item.rank) | (item.position % 2 ? order.sign_bit : 0));
                });
            });
        with_value_word(values, [&](auto word) {
            using W = decltype(word);
            W loaded[Rounds];
            own.for_each_in_batches([&](unsigned k) {
                const uint32_t position = item_of(k).position / 2;
                loaded[k] = values.input ? values.input_as<W>()[position] : position;
            });
            if constexpr (IsWhole) __syncthreads();
            own.for_each([&](unsigned k) { values.output_as<W>()[index_of(k)] = loaded[k]; });
        });
    }
};

}  // namespace rocprim_shim::sample_sort
