// Argmin and argmax of a whole array. Carrying a position with every element would cost more than reading it,
// so a thread notes only which of its 16-byte loads held its best element, and looks into that one at the
// end.
#pragma once
#include "block.hpp"
#include "folds.hpp"

namespace rocprim_shim::kernels {

template <class Code, class W>
struct FindWinner {
    using Fold = FirstWinner<Code>;
    using Accumulator = typename Fold::Accumulator;
    static constexpr unsigned width = 16 / sizeof(W), unroll = 4;
    // As many as an H200 holds at once.
    static constexpr size_t most_blocks = 1056;
    struct alignas(16) Vector {
        W at[width];
    };

    Fold fold;
    // The elements before the first aligned vector, and the vectors.
    size_t head, vectors;
    Accumulator* partials;

    __device__ const W* data() const { return static_cast<const W*>(fold.extremum.args.input); }
    __device__ Accumulator element(size_t i) const {
        return {fold.extremum.codes.rank(data()[i]), uint32_t(i), uint32_t(i >> 32)};
    }

    __device__ void operator()() const {
        const Vector* aligned = reinterpret_cast<const Vector*>(data() + head);
        const size_t first = blockIdx.x * block_threads + threadIdx.x, step = gridDim.x * block_threads;
        Code best = 0;
        size_t best_vector = first;
        for (size_t v = first; v < vectors; v += unroll * step) {
            // Past the end, a vector is read again, and cannot beat itself.
            Vector loaded[unroll];
#pragma unroll
            for (unsigned k = 0; k < unroll; ++k)
                loaded[k] = aligned[v + k * step < vectors ? v + k * step : v];
#pragma unroll
            for (unsigned k = 0; k < unroll; ++k) {
                Code top = 0;
#pragma unroll
                for (unsigned j = 0; j < width; ++j)
                    top = greater(top, fold.extremum.codes.rank(loaded[k].at[j]));
                if (top > best) best = top, best_vector = v + k * step;
            }
        }
        Accumulator own = fold.identity();
        if (first < vectors)
            for (unsigned j = 0; j < width; ++j) own = fold(own, element(head + best_vector * width + j));
        const size_t tail = head + vectors * width + first;
        if (first < head) own = fold(own, element(first));
        if (tail < fold.extremum.args.len) own = fold(own, element(tail));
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
            const size_t head =
                lesser(-reinterpret_cast<uintptr_t>(fold.extremum.args.input) % 16 / sizeof(W), len);
            const size_t blocks =
                lesser(len / (Find::width * Find::unroll * block_threads) + 1, Find::most_blocks);
            auto* partials = call.take<typename Find::Accumulator>(blocks);
            call.launch(blocks, Find{fold, head, (len - head) / Find::width, partials});
            call.launch(1, FinishWinner<FirstWinner<Code>>{fold, partials, unsigned(blocks)});
        }
    });
}

}  // namespace rocprim_shim::kernels
