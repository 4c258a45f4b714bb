// Computes: argmin and argmax of a whole array, whose elements are words of type `W`.
// Method: a reduction in two kernels. Carrying an index with every element would cost more than reading it.
//   So each block of the first kernel finds only which 16-byte vector holds the block's first winner. A
//   winner is a least element for argmin, and a greatest for argmax. The second kernel has one block, which
//   picks the best of those vectors and finds the winner within it.
// Shared memory and barriers: those of one `block_reduce` in each kernel.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/kernel.hpp"
#include "device/core/vectors.hpp"
#include "device/fold/folds.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// The rank of the vector's winner. There is one test for a NaN for the whole vector, instead of one for
// each element.
template <class Code, class W>
__device__ Code winning_rank(const Vector<W>& vector, const KeyOrder<Code>& order) {
    Code best = 0;
    Code greatest_magnitude = 0;
    if (order.is_float()) {
#pragma unroll
        for (unsigned j = 0; j < Vector<W>::width; ++j) {
            best = greater(best, order.rank(vector[j]));
            greatest_magnitude = greater(greatest_magnitude, Code(vector[j] & order.magnitude_bits));
        }
    } else {
#pragma unroll
        for (unsigned j = 0; j < Vector<W>::width; ++j) best = greater(best, Code(vector[j] ^ order.flip));
    }
    return order.is_nan(greatest_magnitude) ? order.all_bits : best;
}

template <class Code, class W>
struct FindWinningVectors {
    static constexpr LaunchShape shape = {block_threads, tuning::arg_reduce_resident_blocks};
    using Accumulator = typename ArgFold<Code>::Accumulator;
    ArgFold<Code> fold;
    VectorView<W> input;
    // The winner of each block. Its index is that of a vector, and not of an element.
    Accumulator* block_winners;

    static constexpr unsigned loads = tuning::arg_reduce_loads;
    static constexpr unsigned tile_vectors = loads * block_threads;

    __device__ void operator()() const {
        const WinnerOrder<Code>& order = fold.extremum.order;
        const size_t count = input.vector_count();
        size_t first = blockIdx.x * tile_vectors + threadIdx.x;
        Code best = 0;
        size_t best_index = first < count ? first : ArgFold<Code>::no_index;
        const auto consider = [&](const Vector<W>& vector, size_t index) {
            const Code rank = winning_rank(vector, order.keys);
            if (rank > best) {
                best = rank;
                best_index = index;
            }
        };

        for (; first < count; first += gridDim.x * tile_vectors) {
            if (input.holds_vectors(first, first + tile_vectors - block_threads)) {
                Vector<W> loaded[loads];
#pragma unroll
                for (unsigned k = 0; k < loads; ++k) loaded[k] = input.vector(first + k * block_threads);
#pragma unroll
                for (unsigned k = 0; k < loads; ++k) consider(loaded[k], first + k * block_threads);
            } else {
                const W loser = W(order.decode(order.identity()));
#pragma unroll 1
                for (size_t index = first; index < first + tile_vectors; index += block_threads)
                    consider(input.load(index, loser), index);
            }
        }
        const Accumulator winner = block_reduce(Accumulator::of(best, best_index), fold);
        if (threadIdx.x == 0) block_winners[blockIdx.x] = winner;
    }
};

template <class Code, class W>
struct FindWinningElement {
    static constexpr LaunchShape shape = {};
    using Accumulator = typename ArgFold<Code>::Accumulator;
    ArgFold<Code> fold;
    VectorView<W> input;
    const Accumulator* block_winners;
    unsigned block_count;

    __device__ void operator()() const {
        constexpr unsigned width = Vector<W>::width;
        Accumulator share = fold.identity();
#pragma unroll tuning::arg_reduce_loads
        for (unsigned i = threadIdx.x; i < block_count; i += block_threads)
            share = fold(share, block_winners[i]);
        const Accumulator winner = block_reduce(share, fold);

        // Thread j reads element j of the winning vector. The first thread whose element has the winning rank
        // writes the result.
        const size_t position = winner.index() * width + threadIdx.x;
        const bool has_element = threadIdx.x < width && input.holds(position);
        const W element = has_element ? input.aligned[position] : W(0);
        const uint32_t ties = vendor::ballot(has_element && fold.extremum.order.rank(element) == winner.code);
        const bool is_first_tie = threadIdx.x + 1 == unsigned(__ffs(ties));
        if (!is_first_tie) return;
        static_cast<W*>(fold.extremum.output)[0] = element;
        fold.indices(0, position - input.begin);
    }
};

}  // namespace rocprim_shim
