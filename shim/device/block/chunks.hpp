// Computes: the tail of each chunk, which is the first step of our segmented scan and reduction.
// Method: reduce-then-scan. The data is cut into equal chunks, one for each block. The cuts ignore the
//   segments, so the work is even for any mix of lengths. Take the segment that reaches a chunk's end: the
//   chunk's tail is the fold of that segment's elements within the chunk. In the second kernel, a block gets
//   the carry into its chunk by folding the tails of the earlier chunks that its first segment spans. No
//   block waits for another, and the order of operations depends on the lengths alone.
//
//   Threads take striped elements if the operator commutes. Otherwise in_order.hpp folds each range.
// Shared memory and barriers: those of one `block_reduce`, or of one `block_fold_in_order`.
#pragma once
#include "device/block/carry.hpp"
#include "device/block/in_order.hpp"
#include "device/block/tuning.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// A chunk's length is a multiple of `scan_tile`, which is the scan's tile for accumulators of up to 8 bytes.
constexpr unsigned scan_tile = tuning::scan_items * block_threads;

// The first segment whose end is at least `position`. Every thread of the block must call it.
__device__ inline size_t first_segment_reaching(const Segments& segments, size_t position) {
    if (position == 0) return 0;
    if (!segments.are_rows())
        return warp_lower_bound(segments.ends, uint32_t(segments.true_count()), position);
    if (position <= segments.longest) return 0;
    return divide_up(position - segments.longest, segments.stride);
}

// One thread's fold of the elements `first`, `first + step`, ... below `end`.
template <class Fold, class Step>
__device__ auto fold_strided(const Fold& fold, size_t first, size_t end, Step step) {
    using Accumulator = typename Fold::Accumulator;
    constexpr unsigned loads = Fold::loads;
    const Carries<Fold> carries = {fold};
    Accumulator total = fold.identity();
    fold.with_load([&](auto load) {
        size_t i = first;
        auto carry = carries.of(total);
#pragma unroll 1
        for (; i + (loads - 1) * step < end; i += loads * step) {
            Accumulator items[loads];
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) items[k] = load(i + k * step);
#pragma unroll
            for (unsigned k = 1; k < loads; ++k) items[0] = fold(items[0], items[k]);
            carry = carries(carry, carries.of(items[0]));
        }
        total = carries.rounded(carry);
        if constexpr (loads > 1) {
            // The leftover elements are also loaded together, since a short segment consists
            // only of leftovers.
            if (i >= end) return;
            Accumulator rest[loads - 1];
#pragma unroll
            for (unsigned k = 0; k < loads - 1; ++k)
                rest[k] = i + k * step < end ? load(i + k * step) : fold.identity();
#pragma unroll
            for (unsigned k = 0; k < loads - 1; ++k) total = fold(total, rest[k]);
        }
    });
    return total;
}

// The fold of the elements `begin..end`, from the last if `is_reversed`. Every thread of the block must call
// it, and each gets the result.
template <class Fold>
__device__ auto block_fold(const Fold& fold, size_t begin, size_t end, bool is_reversed = false) {
    if constexpr (Fold::commutes) {
        return block_reduce(fold_strided(fold, begin + threadIdx.x, end, block_threads), fold);
    } else {
        typename Fold::Accumulator total;
        constexpr unsigned rounds = rounds_in_order(Fold::loads, sizeof total);
        fold.with_load([&](auto load) {
            const auto load_in_order = [&](size_t i) { return load(is_reversed ? begin + end - 1 - i : i); };
            total = block_fold_in_order<rounds>(fold, load_in_order, lesser(begin, end), end);
        });
        return total;
    }
}

// Like `block_fold`, but each aligned group of `width` lanes folds a range of its own. `width` is a power of
// two. Every lane of the warp must call this function.
template <class Fold>
__device__ auto group_fold(const Fold& fold, size_t begin, size_t end, unsigned width) {
    if constexpr (Fold::commutes) {
        return warp_reduce(fold_strided(fold, begin + threadIdx.x % width, end, width), width, fold);
    } else {
        typename Fold::Accumulator total;
        constexpr unsigned rounds = rounds_in_order(Fold::loads, sizeof total);
        fold.with_load([&](auto load) {
            if (width == warp_lanes)
                total = warp_fold_in_order<rounds>(fold, load, begin, end);
            else
                total = group_fold_in_order(fold, load, begin, end, width);
        });
        return total;
    }
}

// A fold within segments, cut into chunks. Block b of each kernel takes chunk b.
template <class Fold>
struct Chunks {
    using Accumulator = typename Fold::Accumulator;
    Fold fold;
    Segments segments;
    size_t chunk_len;
    size_t count;
    // The tail of each chunk.
    Accumulator* tails;
    // Whether all positions, including the segments' offsets, count backwards from `segments.extent`. Only a
    // scan may be reversed.
    bool is_reversed = false;

    // Chunk `count` is empty, and begins where the data ends.
    __device__ size_t begin(size_t chunk) const { return lesser(chunk * chunk_len, segments.extent); }

    // The fold of the elements of `segment` that come before this block's chunk. Every thread of the block
    // must call this function.
    __device__ Accumulator carry(size_t segment) const {
        if constexpr (Fold::commutes) {
            return block_reduce(share_of_carry(segment), fold);
        } else {
            const size_t first_chunk = lesser<size_t>(segments.begin(segment) / chunk_len, blockIdx.x);
            const auto load_tail = [&](size_t chunk) { return tails[chunk]; };
            return block_fold_in_order<1>(fold, load_tail, first_chunk, blockIdx.x);
        }
    }

    // The fold of a whole segment that ends in this block's chunk. Every thread of the block must call
    // this function.
    __device__ Accumulator total(size_t segment) const {
        const size_t first = greater(segments.begin(segment), begin(blockIdx.x));
        if constexpr (Fold::commutes) {
            const auto share = fold_strided(fold, first + threadIdx.x, segments.end(segment), block_threads);
            return block_reduce(fold(share_of_carry(segment), share), fold);
        } else {
            const Accumulator earlier = carry(segment);
            return fold(earlier, block_fold(fold, first, segments.end(segment)));
        }
    }

    // This thread's share of the carry, where the operator commutes.
    __device__ Accumulator share_of_carry(size_t segment) const {
        Accumulator share = fold.identity();
        const size_t segment_begin = segments.begin(segment);
        if (segment_begin >= begin(blockIdx.x)) return share;
        const size_t first_chunk = segment_begin / chunk_len;
        for (size_t chunk = first_chunk + threadIdx.x; chunk < blockIdx.x; chunk += block_threads)
            share = fold(share, tails[chunk]);
        return share;
    }
};

// The first kernel, in which each block writes the tail of its chunk.
template <class Fold>
struct ReduceTails {
    static constexpr LaunchShape shape = {};
    Chunks<Fold> chunks;

    __device__ void operator()() const {
        const size_t chunk_end = chunks.begin(blockIdx.x + 1);
        const size_t segment = first_segment_reaching(chunks.segments, chunk_end);
        const size_t tail_begin = greater(chunks.segments.begin(segment), chunks.begin(blockIdx.x));
        const size_t extent = chunks.segments.extent;
        const auto tail =
            block_fold(chunks.fold, chunks.is_reversed ? extent - chunk_end : tail_begin,
                       chunks.is_reversed ? extent - tail_begin : chunk_end, chunks.is_reversed);
        if (threadIdx.x == 0) chunks.tails[blockIdx.x] = tail;
    }
};

}  // namespace rocprim_shim
