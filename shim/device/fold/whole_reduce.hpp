// Computes: the sum, the minimum or the maximum of a whole array, in the elements' own type.
// Method: a reduction in two kernels. Each block of `ReduceTiles` takes tiles in a grid-stride loop, and
//   writes its total. `ReduceTotals` has one block, which reduces those totals. A short array needs only the
//   first kernel.
//
//   Tiles count from the array's start, whatever its alignment, so the order of a float sum depends only on
//   the length and the grid. A thread adds its share of a tile in the accumulator's type, and carries the
//   rest of a float sum as a `double`.
// Shared memory and barriers: those of one `block_reduce` in each kernel.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/kernel.hpp"
#include "device/core/vectors.hpp"
#include "device/fold/folds.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// `T` is a float type, or the unsigned word of an integer type.
template <class T>
struct WholeSum : Add {
    using Stored = Word<sizeof(T)>;
    using Accumulator = AccumulatorOf<T>;
    using Total = Conditional<is_integer<T>, Accumulator, double>;

    __device__ Accumulator identity() const { return 0; }
    __device__ Accumulator encode(Stored stored) const { return Accumulator(bit_cast<T>(stored)); }
    __device__ Stored decode(Total total) const {
        return bit_cast<Stored>(element_of<T>(Accumulator(total)));
    }
};

template <class W>
struct WholeExtremum {
    using Stored = W;
    using Accumulator = CodeOf<W>;
    using Total = Accumulator;
    WinnerOrder<Accumulator> order;

    __device__ Accumulator operator()(Accumulator a, Accumulator b) const { return greater(a, b); }
    __device__ Accumulator identity() const { return order.identity(); }
    __device__ Accumulator encode(Stored stored) const { return order.encode(stored); }
    __device__ Stored decode(Total total) const { return Stored(order.decode(total)); }
};

// What the two kernels share. `Reduction` is one of the two structs above.
template <class Reduction>
struct WholeTotals {
    using Total = typename Reduction::Total;
    Reduction reduction;
    // One for each block of the first kernel.
    Total* totals;
    uint32_t count;
    typename Reduction::Stored* result;

    // Reduces the threads' totals. A grid of one block has then found the result.
    __device__ void finish_block(Total own) const {
        const Total total = block_reduce(own, reduction);
        if (threadIdx.x != 0) return;
        if (gridDim.x == 1)
            *result = reduction.decode(total);
        else
            totals[blockIdx.x] = total;
    }
};

template <class Reduction>
struct ReduceTiles {
    using Stored = typename Reduction::Stored;
    using Accumulator = typename Reduction::Accumulator;
    using Total = typename Reduction::Total;
    static constexpr LaunchShape shape = {block_threads, tuning::whole_reduce_resident_blocks};
    static constexpr unsigned loads = tuning::whole_reduce_loads;
    static constexpr unsigned width = Vector<Stored>::width;
    static constexpr size_t tile_len = loads * block_threads * width;
    WholeTotals<Reduction> output;
    const Stored* input;
    size_t len;

    __device__ void operator()() const {
        const Reduction& reduction = output.reduction;
        const bool is_aligned = reinterpret_cast<uintptr_t>(input) % vector_bytes == 0;
        Total total = reduction.identity();
#pragma unroll 1
        for (size_t first = blockIdx.x * tile_len; first < len; first += gridDim.x * tile_len) {
            const size_t left = len - first;
            const Accumulator share =
                is_aligned && left >= tile_len
                    ? reduce_vectors(input + first)
                    : reduce_elements(input + first, uint32_t(lesser(left, size_t(tile_len))));
            total = reduction(total, Total(share));
        }
        output.finish_block(total);
    }

    __device__ Accumulator reduce_vectors(const Stored* tile) const {
        const Reduction& reduction = output.reduction;
        Vector<Stored> loaded[loads];
#pragma unroll
        for (unsigned k = 0; k < loads; ++k)
            loaded[k] = reinterpret_cast<const Vector<Stored>*>(tile)[striped(k)];
        Accumulator share = reduction.identity();
#pragma unroll
        for (unsigned item = 0; item < loads * width; ++item)
            share = reduction(share, reduction.encode(loaded[item / width][item % width]));
        return share;
    }

    // The same elements in the same order, for a tile that is short or not aligned.
    __device__ Accumulator reduce_elements(const Stored* tile, uint32_t count) const {
        const Reduction& reduction = output.reduction;
        const auto index_of = [](unsigned item) { return striped(item / width) * width + item % width; };
        // The loads of this many items are in flight at once.
        constexpr unsigned batch = lesser(loads * width, 16u);
        Accumulator share = reduction.identity();
#pragma unroll 1
        for (unsigned first = 0; first < loads * width && index_of(first) < count; first += batch) {
            Stored loaded[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; ++k) loaded[k] = tile[lesser(index_of(first + k), count - 1)];
#pragma unroll
            for (unsigned k = 0; k < batch; ++k)
                share = index_of(first + k) < count ? reduction(share, reduction.encode(loaded[k])) : share;
        }
        return share;
    }
};

template <class Reduction>
struct ReduceTotals {
    static constexpr LaunchShape shape = {};
    WholeTotals<Reduction> output;

    __device__ void operator()() const {
        typename Reduction::Total total = output.reduction.identity();
#pragma unroll tuning::whole_reduce_loads
        for (uint32_t block = threadIdx.x; block < output.count; block += block_threads)
            total = output.reduction(total, output.totals[block]);
        output.finish_block(total);
    }
};

}  // namespace rocprim_shim
