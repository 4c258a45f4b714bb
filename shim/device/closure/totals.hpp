// Computes: a chain with totals, for segments that have no gaps. At each stage of the chain, the items of a
//   segment are folded, and the total then turns each item into an item of the next stage. The last items are
//   stored, or for a reduction, the last total is.
// Method: a group of threads takes a segment. In `HeldTotals` the items stay in registers, so the input is
//   read once. `StreamedTotals` gives a longer segment a whole block: each stage computes its items again
//   from the input, which the cache may still hold. Threads take striped items if every operator commutes,
//   and blocked items otherwise.
// Shared memory: for each stage, a total for each warp.
// Barriers: one for each stage, if a group has several warps.
//
// The closure has `stage_count` and `is_reduction`, and these functions of each stage's `StageNumber`:
// - `facts(stage)`, which is only declared, and whose result is a `StageFacts`;
// - `value(stage, item, index)`, the accumulator of an item;
// - `start(stage)`, `identity(stage)` and `combine(stage, left, right)`;
// - `step(stage, item, total, index)`, the item of the next stage.
#pragma once
#include "device/block/carry.hpp"
#include "device/block/in_order.hpp"
#include "device/closure/closure.hpp"
#include "device/closure/tuning.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// The number of items that a thread holds, or has in flight.
SHIM_FN constexpr unsigned totals_items_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::closure_totals_items, shape.item_bytes);
}

struct TotalsJob {
    Segments segments;
    // The segment of this launch's first group.
    size_t first_segment;
    // A group has 2^group_bits threads. A block has one or more whole groups.
    unsigned group_bits;
};

// One stage's operator, as a fold of block/fold.hpp.
template <class Closure, unsigned Number>
struct StageFold {
    using Stage = StageNumber<Number>;
    using Facts = decltype(Closure::facts(Stage{}));
    using Accumulator = decltype(Closure{}.identity(Stage{}));
    static constexpr bool has_float_sum = Facts::has_float_sum;
    const Closure& closure;

    __device__ Accumulator identity() const { return closure.identity(Stage{}); }
    __device__ Accumulator operator()(const Accumulator& a, const Accumulator& b) const {
        return closure.combine(Stage{}, a, b);
    }

    // The total of a group, from each thread's `share`. Every thread of the block must call this function,
    // and only once.
    __device__ Accumulator total(Accumulator share, unsigned group_threads) const {
        __shared__ Accumulator warp_totals[tuning::closure_totals_threads / warp_lanes];
        share = fold_lanes(share, group_threads);
        if (group_threads > warp_lanes) {
            if (lane() == 0) warp_totals[warp()] = share;
            __syncthreads();
            const unsigned warps = group_threads / warp_lanes;
            share = fold_lanes(warp_totals[(warp() & ~(warps - 1)) + (lane() & (warps - 1))], warps);
        }
        return (*this)(closure.start(Stage{}), share);
    }

private:
    __device__ Accumulator fold_lanes(const Accumulator& share, unsigned lanes) const {
        if constexpr (Facts::commutes)
            return warp_reduce(share, lanes, *this);
        else
            return reduce_lanes_in_order<1>(share, lanes, *this);
    }
};

template <class Closure, unsigned Number = 0>
SHIM_FN constexpr bool all_stages_commute() {
    if constexpr (Number == Closure::stage_count)
        return true;
    else
        return StageFold<Closure, Number>::Facts::commutes && all_stages_commute<Closure, Number + 1>();
}

// One thread's part of its group's segment: `count` items, from the index `first` on, `step` apart.
template <class Closure>
struct SegmentShare {
    size_t segment;
    size_t segment_begin;
    bool is_leader;
    size_t first;
    uint32_t step;
    uint32_t count;

    // A group past the last segment has no items, but still takes part in the shuffles.
    __device__ static SegmentShare of(const TotalsJob& job) {
        const uint32_t threads = 1u << job.group_bits;
        const uint32_t place = threadIdx.x & (threads - 1);
        const uint32_t group = blockIdx.x * (blockDim.x >> job.group_bits) + (threadIdx.x >> job.group_bits);
        const size_t segment = job.first_segment + group;
        const bool exists = segment < job.segments.count;
        const size_t begin = exists ? job.segments.begin(segment) : 0;
        const uint32_t len = exists ? uint32_t(job.segments.end(segment) - begin) : 0;
        const bool is_leader = exists && place == 0;
        if constexpr (all_stages_commute<Closure>()) {
            const uint32_t count = (len + threads - 1 - place) >> job.group_bits;
            return {segment, begin, is_leader, begin + place, threads, count};
        } else {
            const uint32_t most = (len + threads - 1) >> job.group_bits;
            const uint32_t before = lesser(place * most, len);
            return {segment, begin, is_leader, begin + before, 1, lesser(most, len - before)};
        }
    }

    __device__ size_t index(uint32_t item) const { return first + size_t(item) * step; }

    template <unsigned Number, class Total>
    __device__ void store_total(const Closure& closure, const Total& total) const {
        if (is_leader)
            closure.store(segment, closure.step(StageNumber<Number>{}, {}, total, 0), segment_begin);
    }
};

// A thread holds at most `MostItems` items.
template <class Closure, unsigned MostItems>
struct HeldTotals {
    static constexpr LaunchShape shape = {tuning::closure_totals_threads};
    static constexpr unsigned item_count = lesser(MostItems, totals_items_of(Closure::shape));
    using Items = typename Closure::Item[item_count];
    TotalsJob job;
    Closure closure;

    __device__ void operator()() const {
        const auto share = SegmentShare<Closure>::of(job);
        Items items = {};
        for_each(share, [&](unsigned k) { items[k] = closure.load(share.index(k)); });
        run_stages<0>(share, items);
    }

    template <class Function>
    __device__ static void for_each(const SegmentShare<Closure>& share, Function function) {
#pragma unroll
        for (unsigned k = 0; k < item_count; ++k)
            if (k < share.count) function(k);
    }

    template <unsigned Number>
    __device__ void run_stages(const SegmentShare<Closure>& share, Items& items) const {
        if constexpr (Number == Closure::stage_count) {
            for_each(share, [&](unsigned k) { closure.store(share.index(k), items[k], 0); });
        } else {
            const StageNumber<Number> stage = {};
            const StageFold<Closure, Number> fold = {closure};
            auto own = fold.identity();
            for_each(share,
                     [&](unsigned k) { own = fold(own, closure.value(stage, items[k], share.index(k))); });
            const auto total = fold.total(own, 1u << job.group_bits);
            if constexpr (Closure::is_reduction && Number + 1 == Closure::stage_count) {
                share.template store_total<Number>(closure, total);
            } else {
                for_each(share, [&](unsigned k) {
                    items[k] = closure.step(stage, items[k], total, share.index(k));
                });
                run_stages<Number + 1>(share, items);
            }
        }
    }
};

template <class Closure>
struct StreamedTotals {
    // Two blocks fit the registers of a multiprocessor only if their items are narrow.
    static constexpr LaunchShape shape = {tuning::closure_totals_threads,
                                          Closure::shape.item_bytes <= 8 ? 2 : 1};
    static constexpr unsigned batch_len = totals_items_of(Closure::shape);
    using Item = typename Closure::Item;
    TotalsJob job;
    Closure closure;

    __device__ void operator()() const {
        // With a group size that is a constant, the items of a batch have constant offsets.
        const TotalsJob whole_block = {job.segments, job.first_segment,
                                       constant_bit_length(shape.threads - 1)};
        run_stages<0>(SegmentShare<Closure>::of(whole_block), [](const Item& item, size_t) { return item; });
    }

    // Calls `use(item, index)` for each loaded item, with a batch of loads in flight. Calls `end_batch()`
    // after each batch.
    template <class Use, class EndBatch>
    __device__ void for_each(const SegmentShare<Closure>& share, Use use, EndBatch end_batch) const {
        const auto run_batch = [&](uint32_t done, uint32_t count) {
            Item items[batch_len];
#pragma unroll
            for (unsigned k = 0; k < batch_len; ++k)
                items[k] = closure.load(share.index(done + lesser(k, count - 1)));
#pragma unroll
            for (unsigned k = 0; k < batch_len; ++k)
                if (k < count) use(items[k], share.index(done + k));
            end_batch();
        };
        // The whole batches have code of their own, with no test of an item's position.
        uint32_t done = 0;
#pragma unroll 1
        for (; share.count - done >= batch_len; done += batch_len) run_batch(done, batch_len);
        if (done < share.count) run_batch(done, share.count - done);
    }

    // `advance(item, index)` turns a loaded item into an item of this stage.
    template <unsigned Number, class Advance>
    __device__ void run_stages(const SegmentShare<Closure>& share, Advance advance) const {
        if constexpr (Number == Closure::stage_count) {
            const auto store = [&](const Item& item, size_t i) { closure.store(i, advance(item, i), 0); };
            for_each(share, store, [] {});
        } else {
            using Fold = StageFold<Closure, Number>;
            const StageNumber<Number> stage = {};
            const Fold fold = {closure};
            const Carries<Fold> carries = {fold};
            auto of_batch = fold.identity();
            auto carry = carries.of(of_batch);
            for_each(
                share,
                [&](const Item& item, size_t i) {
                    of_batch = fold(of_batch, closure.value(stage, advance(item, i), i));
                },
                [&] {
                    carry = carries(carry, carries.of(of_batch));
                    of_batch = fold.identity();
                });
            const auto total = fold.total(carries.rounded(carry), shape.threads);
            if constexpr (Closure::is_reduction && Number + 1 == Closure::stage_count)
                share.template store_total<Number>(closure, total);
            else
                run_stages<Number + 1>(share, [&](const Item& item, size_t i) {
                    return closure.step(stage, advance(item, i), total, i);
                });
        }
    }
};

template <class Closure>
using HeldMany = HeldTotals<Closure, tuning::closure_totals_items>;
template <class Closure>
using HeldFew = HeldTotals<Closure, tuning::closure_totals_few_items>;

SHIM_CLOSURE_KERNEL(held_many, TotalsJob job, HeldMany<Closure>, {job, closure})
SHIM_CLOSURE_KERNEL(held_few, TotalsJob job, HeldFew<Closure>, {job, closure})
SHIM_CLOSURE_KERNEL(streamed_totals, TotalsJob job, StreamedTotals<Closure>, {job, closure})

}  // namespace rocprim_shim
