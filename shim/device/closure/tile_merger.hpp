// Computes: stable merges of neighbouring runs in shared memory, by a closure's comparison.
// Method: merge path, from block/merge_path.hpp. Each thread merges its blocked items.
//
//   A comparison that is not a consistent ordering can give splits that cross, so that items would be lost
//   and others repeated. So each thread checks that its part of the merge ends where the next thread's part
//   begins. If any thread's check fails, that merge is not stored.
// Shared memory: a `MergeTile`.
// Barriers: one after the splits are written, one after they are checked, and one after the merge is stored.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/merge_path.hpp"
#include "device/closure/closure.hpp"
#include "device/closure/tuning.hpp"

namespace rocprim_shim {

// The number of items that a thread merges. An odd count keeps blocked items free of bank conflicts.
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

    // The part of the pair that is within `low..high`. That range must include `middle`.
    __device__ AdjacentRuns within(uint32_t low, uint32_t high) const {
        return {greater(begin, low), middle, lesser(end, high)};
    }

    // The split at position `output`: the position of the first run's next item, once all earlier outputs
    // have been merged.
    template <class Closure>
    __device__ uint32_t split(const Closure& closure, const typename Closure::Item* items,
                              uint32_t output) const {
        const auto is_second_less = [&](uint32_t i, uint32_t j) {
            return closure.test(items[middle + j], items[begin + i]);
        };
        return begin + merge_path(clamp(output) - begin, middle - begin, end - middle, is_second_less);
    }

    // The position of the second run's next item at `output`, given the first run's `split`.
    __device__ uint32_t other_split(uint32_t split, uint32_t output) const {
        return middle + clamp(output) - split;
    }
};

template <class Closure>
struct MergeTile {
    using Item = typename Closure::Item;
    static constexpr unsigned items_per_thread = merge_items_of(Closure::shape);
    static constexpr unsigned len = items_per_thread * block_threads;

    // Every entry holds a real item of the input, even past the data's end, so any entry is safe to compare.
    Item items[len];
    uint16_t splits[block_threads];
    // Whether a merge's splits have crossed. Each merge has its own slot, which must be zeroed beforehand.
    uint32_t have_crossed[block_threads];

    // Merges `pair` in place. Every thread of the block must call this function, after a barrier. Threads
    // that share a pair pass the same `slot` of `have_crossed`.
    __device__ void merge(const Closure& closure, AdjacentRuns pair, unsigned slot) {
        const uint32_t first = threadIdx.x * items_per_thread;
        const auto is_output = [&](unsigned k) { return first + k >= pair.begin && first + k < pair.end; };
        const uint32_t left = pair.split(closure, items, first);
        const uint32_t right = pair.other_split(left, first);
        splits[threadIdx.x] = uint16_t(left);

        const auto item_at = [&](uint32_t position) { return items[lesser(position, len - 1)]; };
        SerialMerge<Item> serial = {left, pair.middle, right, pair.end, item_at(left), item_at(right)};
        Item merged[items_per_thread];
#pragma unroll
        for (unsigned k = 0; k < items_per_thread; ++k) {
            const bool is_from_second =
                serial.takes_second(closure.test(serial.second_item, serial.first_item));
            merged[k] = choose(is_from_second, serial.second_item, serial.first_item);
            if (is_output(k)) serial.advance(is_from_second, item_at);
        }
        __syncthreads();

        const bool goes_on = first + items_per_thread < pair.end;
        if (goes_on && serial.first != splits[threadIdx.x + 1]) atomicOr(&have_crossed[slot], 1u);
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
