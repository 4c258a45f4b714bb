// Computes: each bucket of the sample sort, sorted and at its place in the output.
// Method: a block gathers its bucket from the fragments, and sorts it with `BucketSort`.
//
//   A bucket that does not fit is sorted in runs that do fit, and the same block merges the runs in global
//   memory. That is rare unless the keys were chosen against the sample, and it keeps the work O(n log n).
// Shared memory: that of `BucketSort`, and the bucket's `Fragments`.
// Barriers: theirs. A bucket that does not fit adds one after each run, and after each step of a merge.
#pragma once
#include "device/block/merge_path.hpp"
#include "device/sort/sample/fragments.hpp"

namespace rocprim_shim::sample_sort {

template <class Code>
struct SortLeaves {
    static constexpr unsigned rounds = tuning::sample_sort_leaf_bytes / sizeof(Item<Code>);
    static constexpr unsigned capacity = rounds * threads;
    static constexpr unsigned most_bins_per_thread = tuning::sample_sort_bins_per_thread;
    // Short runs keep the code for a bucket that does not fit short too.
    static constexpr unsigned run_rounds = striped_batch;

    struct alignas(vector_bytes) Shared {
        Item<Code> list[capacity];
        uint32_t counters[most_bins_per_thread * threads];
        Fragments<capacity> bucket;
    };

    static constexpr LaunchShape shape = {threads, tuning::sample_sort_resident_blocks, sizeof(Shared)};
    Tiles<Code> tiles;
    // Room for all the items, which only a bucket that does not fit uses.
    Item<Code>* overflow;
    Sink<Code> sink;
    OrderVerdicts verdicts;
    // What to move if the keys are in order already.
    OrderedColumns columns;

    __device__ void operator()() const {
        const InputOrder found = verdicts.found();
        if (found != InputOrder::Mixed) return columns.move<threads>(found);
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(Shared) / vector_bytes);
        Shared& shared = *reinterpret_cast<Shared*>(memory);
        shared.bucket.list(tiles, blockIdx.x);
        const uint32_t begin = shared.bucket.begin;
        const uint32_t len = shared.bucket.len;
        if (len > capacity) return sort_long(shared, begin, len);
        if (len == 0) return;

        const Striped<rounds> own = {len};
        Item<Code> items[rounds];
        uint32_t slots[rounds];

        own.for_each_in_batches(
            [&](unsigned k) { items[k] = tiles.items[shared.bucket.position_of(own.clamped(k))]; });
        find_slots(shared, len, items, slots);
        // Reading the items again frees their registers for the values.
        sink.store(
            own, [&](unsigned k) { return shared.list[own.clamped(k)]; },
            [&](unsigned k) { return begin + slots[k]; });
    }

    // With about one of `BucketSort`'s buckets for each item.
    template <unsigned Rounds>
    __device__ static void find_slots(Shared& shared, uint32_t len, Item<Code> (&items)[Rounds],
                                      uint32_t (&slots)[Rounds]) {
        using Sort =
            BucketSort<threads, Rounds * threads, most_bins_per_thread * threads, Item<Code>, Ties::Anywhere>;
        const unsigned per_thread =
            lesser(unsigned(divide_up(len, threads)) | 1, unsigned(most_bins_per_thread));
        Sort{shared.list, len, shared.counters, per_thread}.find_slots(items, slots);
    }

    // The runs lie in `overflow`. Each pass of merges writes to the bucket's own fragments, and is then
    // copied back.
    __device__ void sort_long(Shared& shared, uint32_t begin, uint32_t len) const {
        constexpr uint32_t first_run_len = run_rounds * threads;
        Item<Code>* const runs = overflow + begin;
        const auto in_fragments = [&](uint32_t index) -> Item<Code>& {
            return tiles.items[shared.bucket.search_position_of(index)];
        };
#pragma unroll 1
        for (uint32_t first = 0; first < len; first += first_run_len) {
            const Striped<run_rounds> own = {lesser(len - first, first_run_len)};
            Item<Code> items[run_rounds];
            uint32_t slots[run_rounds];
            own.for_each_in_batches([&](unsigned k) { items[k] = in_fragments(first + own.clamped(k)); });
            find_slots(shared, own.len, items, slots);
            own.for_each([&](unsigned k) { runs[first + slots[k]] = items[k]; });
            __syncthreads();
        }
#pragma unroll 1
        for (uint32_t run_len = first_run_len; run_len < len; run_len *= 2) {
            merge_runs(runs, len, run_len, in_fragments);
            __syncthreads();
#pragma unroll 1
            for (uint32_t index = threadIdx.x; index < len; index += threads)
                runs[index] = in_fragments(index);
            __syncthreads();
        }
#pragma unroll 1
        for (uint32_t first = 0; first < len; first += first_run_len) {
            const Striped<run_rounds> own = {lesser(len - first, first_run_len)};
            sink.store(
                own, [&](unsigned k) { return runs[first + own.clamped(k)]; },
                [&](unsigned k) { return begin + first + striped<threads>(k); });
        }
    }

    // Merges each pair of runs. A thread makes a few consecutive outputs at a time. `output(i)` is a
    // reference to output i.
    template <class Output>
    __device__ static void merge_runs(const Item<Code>* runs, uint32_t len, uint32_t run_len, Output output) {
        constexpr unsigned share = tuning::sample_sort_merge_items;
        static_assert(threads % share == 0, "a thread's outputs lie in one pair of runs");
#pragma unroll 1
        for (uint32_t from = threadIdx.x * share; from < len; from += threads * share) {
            const uint32_t begin = from - from % (2 * run_len);
            const uint32_t middle = lesser(begin + run_len, len);
            const uint32_t end = lesser(middle + run_len, len);
            const auto is_second_less = [&](uint32_t i, uint32_t j) {
                return runs[middle + j] < runs[begin + i];
            };
            const uint32_t first =
                begin + merge_path(from - begin, middle - begin, end - middle, is_second_less);
            const uint32_t second = middle + from - first;
            const auto item_at = [&](uint32_t index) { return runs[lesser(index, end - 1)]; };
            SerialMerge<Item<Code>> merge = {first, middle, second, end, item_at(first), item_at(second)};
#pragma unroll 1
            for (uint32_t index = from; index < lesser(from + share, end); ++index) {
                const bool takes_second = merge.takes_second(merge.second_item < merge.first_item);
                output(index) = choose(takes_second, merge.second_item, merge.first_item);
                merge.advance(takes_second, item_at);
            }
        }
    }
};

}  // namespace rocprim_shim::sample_sort
