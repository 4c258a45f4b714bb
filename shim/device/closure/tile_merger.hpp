// Computes: stable merges of neighbouring runs in shared memory, by a closure's comparison.
// Method: merge path (Green, McColl and Bader, 2012). Each thread searches for the split at its first output,
//   and then merges its blocked items by itself.
//
//   A comparison that is no order can give splits that cross, so that items would be lost and others
//   repeated. So each thread checks that it ends where the next begins. If one does not, that merge is not
//   stored.
// Shared memory: a `MergeTile`.
// Barriers: one after the splits are written, one after they are checked, and one after the merge is stored.
#pragma once
#include "device/closure/closure.hpp"
#include "device/core/block.hpp"
#include "device/core/search.hpp"

namespace rocprim_shim {

// An odd count keeps a thread's blocked items free of bank conflicts.
SHIM_FN constexpr unsigned merge_items_of(ClosureShape shape) {
    const unsigned fitting =
        lesser(tuning::closure_merge_bytes / shape.item_bytes, tuning::closure_merge_items);
    return fitting % 2 == 1 ? fitting : fitting - 1;
}

// Two sorted runs, `begin..middle` and `middle..end`, whose merge goes to `begin..end`.
struct AdjacentRuns {
    uint32_t begin;
    uint32_t middle;
    uint32_t end;

    __device__ uint32_t clamp(uint32_t position) const { return lesser(greater(position, begin), end); }

    // The part of the pair that is within `low..high`, which holds its middle.
    __device__ AdjacentRuns within(uint32_t low, uint32_t high) const {
        return {greater(begin, low), middle, lesser(end, high)};
    }

    // The split at an output: where the first run has got to when the outputs before it have been merged.
    template <class Closure>
    __device__ uint32_t split(const Closure& closure, const typename Closure::Item* items,
                              uint32_t output) const {
        const uint32_t merged = clamp(output) - begin;
        const uint32_t fewest = merged - lesser(merged, end - middle);
        const uint32_t most = lesser(merged, middle - begin);
        const auto is_taken = [&](uint32_t k) {
            return !closure.test(items[middle + merged - 1 - k], items[begin + k]);
        };
        return begin + partition_point(fewest, most, is_taken);
    }

    // Where the second run has got to then.
    __device__ uint32_t other_split(uint32_t split, uint32_t output) const {
        return middle + clamp(output) - split;
    }
};

template <class Closure>
struct MergeTile {
    using Item = typename Closure::Item;
    static constexpr unsigned items_per_thread = merge_items_of(Closure::shape);
    static constexpr unsigned len = items_per_thread * block_threads;

    // Every one is an item of the input, so that any may be compared.
    Item items[len];
    uint16_t splits[block_threads];
    // Zeros, at the start. Each merge has one of its own.
    uint32_t have_crossed[block_threads];

    // Every thread of the block must call it, after a barrier. Those that share a pair pass the same `slot`.
    __device__ void merge(const Closure& closure, AdjacentRuns pair, unsigned slot) {
        const uint32_t first = threadIdx.x * items_per_thread;
        const auto is_output = [&](unsigned k) { return first + k >= pair.begin && first + k < pair.end; };
        uint32_t left = pair.split(closure, items, first);
        uint32_t right = pair.other_split(left, first);
        splits[threadIdx.x] = uint16_t(left);

        Item left_item = items[lesser(left, len - 1)];
        Item right_item = items[lesser(right, len - 1)];
        Item merged[items_per_thread];
#pragma unroll
        for (unsigned k = 0; k < items_per_thread; ++k) {
            const bool right_goes_first = closure.test(right_item, left_item);
            const bool takes_right = right < pair.end && (left == pair.middle || right_goes_first);
            merged[k] = choose(takes_right, right_item, left_item);
            if (!is_output(k)) continue;
            right += takes_right;
            left += !takes_right;
            const Item next = items[lesser(takes_right ? right : left, len - 1)];
            right_item = choose(takes_right, next, right_item);
            left_item = choose(takes_right, left_item, next);
        }
        __syncthreads();

        const bool goes_on = first + items_per_thread < pair.end;
        if (goes_on && left != splits[threadIdx.x + 1]) atomicOr(&have_crossed[slot], 1u);
        __syncthreads();

        if (have_crossed[slot] == 0) {
#pragma unroll
            for (unsigned k = 0; k < items_per_thread; ++k)
                if (is_output(k)) items[first + k] = merged[k];
        }
        __syncthreads();
    }
};

}  // namespace rocprim_shim
