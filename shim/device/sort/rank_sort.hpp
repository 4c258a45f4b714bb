// Computes: a stable sort of short rows with no gaps between them. Keys have at most 4 bytes. The input may
//   be the output.
// Method: a rank sort, or enumeration sort. A thread counts the keys of its row that come before its own key.
//   That needs no padding, so it beats the sorting network on rows that would leave nearly half of the
//   network's slots empty.
// Shared memory: the `KeyOrder::rank` of each key.
// Barriers: one after the ranks are written. That barrier also separates all the loads from the stores.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/sort/column.hpp"
#include "device/sort/tuning.hpp"

namespace rocprim_shim {

struct RankSortRows {
    static constexpr LaunchShape shape = {};
    // The row length is in `shortest..=longest`.
    uint32_t row_len;
    // The number of elements in all the rows together.
    uint32_t len;
    KeyOrder<uint32_t> order;
    Column keys;
    Column values;

    static constexpr uint32_t shortest = tuning::rank_sort_shortest;
    static constexpr uint32_t longest = tuning::rank_sort_longest;
    static constexpr unsigned items = tuning::rank_sort_items;

    // For each item, a block takes as many whole rows as it has threads for.
    SHIM_FN uint32_t active_threads() const { return block_threads / row_len * row_len; }
    SHIM_FN uint32_t tile_len() const { return items * active_threads(); }

    __device__ void operator()() const {
        __shared__ uint32_t shared_ranks[items][block_threads];
        const uint32_t index_in_row = threadIdx.x % row_len;
        const uint32_t first_thread_of_row = threadIdx.x - index_in_row;
        const uint32_t tile_begin = blockIdx.x * tile_len();

        // Each `to` starts at the beginning of its row, and later advances by one for each key that sorts
        // earlier. An item that does not exist reads the tile's first element, so that loads need no
        // bounds check.
        bool exists[items];
        uint32_t from[items];
        uint32_t to[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const uint32_t position = tile_begin + k * active_threads() + threadIdx.x;
            exists[k] = threadIdx.x < active_threads() && position < len;
            from[k] = exists[k] ? position : tile_begin;
            to[k] = from[k] - index_in_row;
        }

        uint32_t key_items[items];
        uint64_t value_items[items] = {};
        with_key_word<uint32_t>(keys.size, [&](auto word) { load<decltype(word)>(keys, from, key_items); });
        with_value_word(values, [&](auto word) { load<decltype(word)>(values, from, value_items); });
        uint32_t ranks[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            ranks[k] = order.rank(key_items[k]);
            shared_ranks[k][threadIdx.x] = ranks[k];
        }
        __syncthreads();
        if (threadIdx.x >= active_threads()) return;

#pragma unroll
        for (uint32_t other = 0; other < longest; ++other) {
            if (other >= shortest && other >= row_len) break;
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const uint32_t other_rank = shared_ranks[k][first_thread_of_row + other];
                if (stable_rank(other_rank, other) < stable_rank(ranks[k], index_in_row)) ++to[k];
            }
        }

        with_key_word<uint32_t>(keys.size,
                                [&](auto word) { store<decltype(word)>(keys, to, exists, key_items); });
        with_value_word(values, [&](auto word) { store<decltype(word)>(values, to, exists, value_items); });
    }

    // Breaks ties by the index in the row.
    __device__ static uint64_t stable_rank(uint32_t rank, uint32_t index) {
        return (uint64_t(rank) << 32) | index;
    }

    template <class W, class T>
    __device__ static void load(const Column& column, const uint32_t (&from)[items], T (&loaded)[items]) {
#pragma unroll
        for (unsigned k = 0; k < items; ++k) loaded[k] = column.input_as<W>()[from[k]];
    }

    template <class W, class T>
    __device__ static void store(const Column& column, const uint32_t (&to)[items],
                                 const bool (&exists)[items], const T (&stored)[items]) {
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (exists[k]) column.output_as<W>()[to[k]] = W(stored[k]);
    }
};

}  // namespace rocprim_shim
