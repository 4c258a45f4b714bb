// Computes: the tail of each chunk, which is the first step of our segmented scan and reduction.
// Method: reduce-then-scan. The data is cut into equal chunks, a block each, wherever the segments lie, so
//   the work is even for any mix of lengths. A chunk's tail is the fold of its part of the segment that
//   reaches its end. The second kernel gets the carry into its chunk by folding the tails that lead up to it.
//   No block waits for another, and the order of operations depends on the lengths alone.
//
//   Threads take striped elements if the operator commutes. If it does not, in_order.hpp folds each range.
// Shared memory and barriers: those of one `block_reduce`, or of one `block_fold_in_order`.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"
#include "device/fold/carry.hpp"
#include "device/fold/in_order.hpp"

namespace rocprim_shim {

// A chunk is a whole number of these, which are the scan's tiles for accumulators of up to 8 bytes.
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
template <class Fold>
__device__ auto fold_strided(const Fold& fold, size_t first, size_t end, unsigned step) {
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
            // The rest are loaded together too, since short segments have nothing else.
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

// The fold of the elements `begin..end`. Every thread of the block must call it, and each gets the result.
template <class Fold>
__device__ auto block_fold(const Fold& fold, size_t begin, size_t end) {
    if constexpr (Fold::commutes) {
        return block_reduce(fold_strided(fold, begin + threadIdx.x, end, block_threads), fold);
    } else {
        typename Fold::Accumulator total;
        constexpr unsigned rounds = rounds_in_order(Fold::loads, sizeof total);
        fold.with_load(
            [&](auto load) { total = block_fold_in_order<rounds>(fold, load, lesser(begin, end), end); });
        return total;
    }
}

// The same for each aligned group of `width` lanes, a power of two. Every lane of the warp must call it.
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
    // One for each chunk.
    Accumulator* tails;
    // For a scan whose operator commutes: whether positions, those of the segments too, count back from the
    // extent.
    bool is_reversed = false;

    // Chunk `count` is empty, and begins where the data ends.
    __device__ size_t begin(size_t chunk) const { return lesser(chunk * chunk_len, segments.extent); }

    // The fold of what `segment` has before this block's chunk. Every thread of the block must call it.
    __device__ Accumulator carry(size_t segment) const {
        if constexpr (Fold::commutes) {
            return block_reduce(share_of_carry(segment), fold);
        } else {
            const size_t first_chunk = lesser<size_t>(segments.begin(segment) / chunk_len, blockIdx.x);
            const auto load_tail = [&](size_t chunk) { return tails[chunk]; };
            return block_fold_in_order<1>(fold, load_tail, first_chunk, blockIdx.x);
        }
    }

    // The fold of all of a segment that ends in this block's chunk, in the same way.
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

template <class Fold>
struct ReduceTails {
    static constexpr LaunchShape shape = {};
    Chunks<Fold> chunks;

    __device__ void operator()() const {
        const size_t chunk_end = chunks.begin(blockIdx.x + 1);
        const size_t segment = first_segment_reaching(chunks.segments, chunk_end);
        const size_t tail_begin = greater(chunks.segments.begin(segment), chunks.begin(blockIdx.x));
        const size_t extent = chunks.segments.extent;
        const auto tail = block_fold(chunks.fold, chunks.is_reversed ? extent - chunk_end : tail_begin,
                                     chunks.is_reversed ? extent - tail_begin : chunk_end);
        if (threadIdx.x == 0) chunks.tails[blockIdx.x] = tail;
    }
};

}  // namespace rocprim_shim
