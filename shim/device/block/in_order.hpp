// Computes: the fold of a range by a group of lanes, a warp or a block, where the operator does not commute.
// Method: a butterfly in which the lane with the lower number gives the left operand. A round is one
//   coalesced load of 32 elements, and a warp loads several rounds at once. In each of the butterfly's first
//   steps, a lane keeps half of its rounds and hands the other half to its partner. So 8 rounds take 12
//   exchanges and not 40.
// Shared memory and barriers: the block's fold keeps a total for each warp. It has one barrier before the
//   totals are read, and one so that the next call may overwrite them.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/tuning.hpp"

namespace rocprim_shim {

// Runs the butterfly's steps at the lane distances `Bit`, 2 * `Bit`, and so on, while they are
// below `end_bit`.
template <unsigned Bit, class T, class Op>
__device__ T reduce_lanes_in_order(const T& value, unsigned end_bit, const Op& op) {
    if constexpr (Bit < warp_lanes) {
        if (Bit < end_bit) {
            const T other = from_partner<Bit>(value);
            const bool is_later = lane() & Bit;
            const T both = op(choose(is_later, other, value), choose(is_later, value, other));
            return reduce_lanes_in_order<2 * Bit>(both, end_bit, op);
        }
    }
    return value;
}

// Folds `Count` rounds, in which item k of lane l is element 32 k + l. Every lane gets the fold of
// all the elements.
template <unsigned Bit = 1, class T, unsigned Count, class Op>
__device__ T reduce_rounds(const T (&items)[Count], const Op& op) {
    if constexpr (Count == 1) {
        // The bits of the lane's number below `Bit` now say which round the lane holds.
        const T round_total = reduce_lanes_in_order<Bit>(items[0], warp_lanes, op);
        return reduce_lanes_in_order<1>(round_total, Bit, op);
    } else {
        const bool is_later = lane() & Bit;
        T kept[Count / 2];
#pragma unroll
        for (unsigned k = 0; k < Count / 2; ++k) {
            const T other = from_partner<Bit>(choose(is_later, items[2 * k], items[2 * k + 1]));
            kept[k] = op(choose(is_later, other, items[2 * k]), choose(is_later, items[2 * k + 1], other));
        }
        return reduce_rounds<2 * Bit>(kept, op);
    }
}

// The number of rounds that a warp loads at once. Like `loads`, the result is a power of two.
SHIM_FN constexpr unsigned rounds_in_order(unsigned loads, size_t accumulator_bytes) {
    unsigned rounds = loads;
    while (rounds > 1 && rounds * accumulator_bytes > tuning::fold_in_order_bytes) rounds /= 2;
    return rounds;
}

// Every lane of the warp must pass the same range, and each gets the result.
template <unsigned Rounds, class Fold, class Load>
__device__ auto warp_fold_in_order(const Fold& fold, Load load, size_t begin, size_t end) {
    using Accumulator = typename Fold::Accumulator;
    Accumulator total = fold.identity();
    for (size_t first = begin; first < end; first += Rounds * warp_lanes) {
        const auto len = unsigned(lesser<size_t>(end - first, Rounds * warp_lanes));
        Accumulator items[Rounds];
#pragma unroll
        for (unsigned k = 0; k < Rounds; ++k)
            items[k] = load(first + lesser(k * warp_lanes + lane(), len - 1));
        if (len < Rounds * warp_lanes) {
#pragma unroll
            for (unsigned k = 0; k < Rounds; ++k)
                items[k] = choose(k * warp_lanes + lane() < len, items[k], fold.identity());
        }
        total = fold(total, reduce_rounds(items, fold));
    }
    return total;
}

// Each aligned group of `width` lanes folds a range of its own. `width` is a power of two. A lane loads
// consecutive elements, which does not coalesce, so this function suits short ranges.
template <class Fold, class Load>
__device__ auto group_fold_in_order(const Fold& fold, Load load, size_t begin, size_t end, unsigned width) {
    const auto share_len = (unsigned(end - begin) + width - 1) / width;
    const size_t first = begin + (lane() % width) * share_len;
    auto share = fold.identity();
#pragma unroll 1
    for (size_t i = first; i < lesser(first + share_len, end); ++i) share = fold(share, load(i));
    return reduce_lanes_in_order<1>(share, width, fold);
}

// Every thread of the block must pass the same range, and each gets the result.
template <unsigned Rounds, class Fold, class Load>
__device__ auto block_fold_in_order(const Fold& fold, Load load, size_t begin, size_t end) {
    using Accumulator = typename Fold::Accumulator;
    __shared__ Accumulator warp_totals[block_warps];
    const size_t share_len = divide_up(end - begin, block_threads) * warp_lanes;
    const size_t first = begin + warp() * share_len;
    const Accumulator warp_total =
        warp_fold_in_order<Rounds>(fold, load, first, lesser(first + share_len, end));
    if (lane() == 0) warp_totals[warp()] = warp_total;
    __syncthreads();
    Accumulator total = warp_totals[0];
#pragma unroll 1
    for (unsigned other = 1; other < block_warps; ++other) total = fold(total, warp_totals[other]);
    __syncthreads();
    return total;
}

}  // namespace rocprim_shim
