// Argmin and argmax of a whole array. Carrying a position with every element would cost more than reading it,
// so the first kernel finds only which 16-byte load held the first winner, and the second looks into that
// one.
#pragma once
#include "block.hpp"
#include "folds.hpp"
#include "launch.hpp"
#include "ranks.hpp"
#include "vectors.hpp"

namespace rocprim_shim::kernels {

template <class Code, class W>
struct FindWinner : Shape<4> {
    using Fold = FirstWinner<Code>;
    using Accumulator = typename Fold::Accumulator;
    static constexpr unsigned width = Vector<W>::width, unroll = 4, tile = unroll * block_threads;
    // Four for each multiprocessor of an H100. More are slower there up to 2^24 elements, and no quicker
    // after.
    static constexpr size_t most_blocks = 528;

    Fold fold;
    Vectors<W> input;
    // Their positions are those of vectors.
    Accumulator* partials;

    __device__ W loser() const { return W(fold.extremum.codes.decode(fold.extremum.identity())); }
    __device__ Code best_of(const Vector<W>& vector) const {
        const Order<Code>& order = fold.extremum.codes.order;
        Code top = 0, magnitude = 0;
        if (order.sign) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j) {
                top = greater(top, Ranks<Code>{order, sizeof(W) < 4 ? order.all : Code(~Code(0))}(vector[j]));
                magnitude = greater(magnitude, Code(vector[j] & order.magnitude));
            }
        } else {
#pragma unroll
            for (unsigned j = 0; j < width; ++j) top = greater(top, Code(vector[j] ^ order.flip));
        }
        return order.is_nan(magnitude) ? order.all : top;
    }

    __device__ void operator()() const {
        const size_t count = input.count();
        size_t v = blockIdx.x * tile + threadIdx.x, best_at = v < count ? v : SIZE_MAX;
        Code best = 0;
        const auto consider = [&](const Vector<W>& vector, size_t at) {
            const Code top = best_of(vector);
            if (top > best) best = top, best_at = at;
        };
        for (; v < count; v += gridDim.x * tile) {
            if (!input.holds_vectors(v, v + tile - block_threads)) {
#pragma unroll 1
                for (size_t at = v; at < v + tile; at += block_threads) consider(input.load(at, loser()), at);
                continue;
            }
            Vector<W> loaded[unroll];
#pragma unroll
            for (unsigned k = 0; k < unroll; ++k) loaded[k] = input.vector(v + k * block_threads);
#pragma unroll
            for (unsigned k = 0; k < unroll; ++k) consider(loaded[k], v + k * block_threads);
        }
        const Accumulator all =
            block_reduce(Accumulator{best, uint32_t(best_at), uint32_t(best_at >> 32)}, fold);
        if (threadIdx.x == 0) partials[blockIdx.x] = all;
    }
};

template <class Code, class W>
struct FinishWinner {
    FindWinner<Code, W> find;
    unsigned count;

    __device__ void operator()() const {
        const FirstWinner<Code>& fold = find.fold;
        auto best = fold.identity();
#pragma unroll 4
        for (unsigned i = threadIdx.x; i < count; i += block_threads) best = fold(best, find.partials[i]);
        best = block_reduce(best, fold);
        const size_t position = best.at() * find.width + threadIdx.x;
        const bool inside = threadIdx.x < find.width && find.input.holds(position);
        const W element = inside ? find.input.aligned[position] : W(0);
        const uint32_t winners =
            vendor::ballot(inside && find.best_of(Vector<W>::filled(element)) == best.code);
        if (threadIdx.x + 1 != unsigned(__ffs(winners))) return;
        static_cast<W*>(fold.extremum.args.output)[0] = element;
        fold.indices(0, position - find.input.begin);
    }
};

// There is at least one element.
template <class Code>
void first_winner(Call& call, const FirstWinner<Code>& fold) {
    with_word(fold.extremum.size, [&](auto word) {
        using W = decltype(word);
        if constexpr (std::is_same_v<AccumulatorOf<W>, Code>) {
            using Find = FindWinner<Code, W>;
            const size_t len = fold.extremum.args.len;
            const size_t blocks = lesser(len / (Find::width * Find::tile) + 1, Find::most_blocks);
            const Find find = {{},
                               fold,
                               Vectors<W>::of(fold.extremum.args.input, len),
                               call.take<typename Find::Accumulator>(blocks)};
            launch(call, blocks, find);
            call.launch(1, FinishWinner<Code, W>{find, unsigned(blocks)});
        }
    });
}

}  // namespace rocprim_shim::kernels
