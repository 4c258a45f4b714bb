// Argmin and argmax of a whole array. Carrying a position with every element would cost more than reading it,
// so a thread notes only which of its 16-byte loads held its best element, and looks into that one at the
// end.
#pragma once
#include "block.hpp"
#include "folds.hpp"
#include "launch.hpp"
#include "vectors.hpp"

namespace rocprim_shim::kernels {

template <class Code, class W>
struct FindWinner : Shape<6> {
    using Fold = FirstWinner<Code>;
    using Accumulator = typename Fold::Accumulator;
    static constexpr unsigned width = Vector<W>::width, unroll = 4, tile = unroll * block_threads;
    // Twice as many as an H100 holds at once.
    static constexpr size_t most_blocks = 2 * 132 * blocks;

    Fold fold;
    Vectors<W> input;
    Accumulator* partials;

    __device__ void operator()() const {
        const WinnerCodes<Code>& codes = fold.extremum.codes;
        const size_t first = blockIdx.x * tile + threadIdx.x, count = input.count();
        const W loser = W(codes.decode(codes.identity()));
        Code best = codes.identity();
        size_t best_vector = first;
        for (size_t v = first; v < count; v += gridDim.x * tile) {
            Vector<W> loaded[unroll];
            input.load(loaded, v, block_threads, loser);
#pragma unroll
            for (unsigned k = 0; k < unroll; ++k) {
                Code top = 0;
#pragma unroll
                for (unsigned j = 0; j < width; ++j) top = greater(top, codes.rank(loaded[k][j]));
                if (top > best) best = top, best_vector = v + k * block_threads;
            }
        }
        const Vector<W> holder = input.load(best_vector, loser);
        Accumulator own = fold.identity();
#pragma unroll
        for (unsigned j = width; j-- > 0;) {
            const size_t position = best_vector * width + j, i = position - input.begin;
            if (input.holds(position) && codes.rank(holder[j]) == best)
                own = {best, uint32_t(i), uint32_t(i >> 32)};
        }
        own = block_reduce(own, fold);
        if (threadIdx.x == 0) partials[blockIdx.x] = own;
    }
};

template <class Fold>
struct FinishWinner {
    Fold fold;
    const typename Fold::Accumulator* partials;
    unsigned count;

    __device__ void operator()() const {
        auto own = fold.identity();
#pragma unroll 8
        for (unsigned i = threadIdx.x; i < count; i += block_threads) own = fold(own, partials[i]);
        own = block_reduce(own, fold);
        if (threadIdx.x == 0) fold.write_result(0, 0, own);
    }
};

template <class Code>
void first_winner(Call& call, const FirstWinner<Code>& fold) {
    with_word(fold.extremum.size, [&](auto word) {
        using W = decltype(word);
        if constexpr (std::is_same_v<AccumulatorOf<W>, Code>) {
            using Find = FindWinner<Code, W>;
            const size_t len = fold.extremum.args.len;
            const size_t blocks = lesser(len / (Find::width * Find::tile) + 1, Find::most_blocks);
            auto* partials = call.take<typename Find::Accumulator>(blocks);
            launch(call, blocks, Find{{}, fold, Vectors<W>::of(fold.extremum.args.input, len), partials});
            call.launch(1, FinishWinner<FirstWinner<Code>>{fold, partials, unsigned(blocks)});
        }
    });
}

}  // namespace rocprim_shim::kernels
