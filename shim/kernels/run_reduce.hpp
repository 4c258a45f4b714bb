// Reduces the runs whose starts are marked. Each block finishes the runs inside its tile, and a second kernel
// those that end in a later tile than they start. The order of operations depends on the marks alone.
#pragma once
#include "compact.hpp"
#include "launch.hpp"
#include "support/segments.hpp"

namespace rocprim_shim::kernels {

template <class Fold>
struct Runs {
    Fold fold;
    Marks marks;
    // For each tile, the fold of what is before its first mark, and of what is from its last on. With no mark
    // the tail is the whole.
    typename Fold::Accumulator *heads, *tails;

    __device__ uint32_t marks_before(uint32_t tile) const { return tile ? marks.counts[tile - 1] : 0; }
};

template <class Fold>
struct ReduceInTiles : Shape<(sizeof(typename Fold::Accumulator) == 4 ? 6 : 4)> {
    using A = typename Fold::Accumulator;
    Runs<Fold> runs;
    RunKeys keys;

    struct Since {
        // The fold since the last mark.
        A total;
        uint32_t marks;
    };

    __device__ void operator()() const {
        __shared__ A shared[spread(mark_tile)];
        __shared__ uint16_t starts[mark_tile];
        const Fold& fold = runs.fold;
        const uint32_t start = blockIdx.x * mark_tile, len = runs.marks.len - start,
                       first = threadIdx.x * mark_items;
        const uint32_t word = runs.marks.words[blockIdx.x * block_threads + threadIdx.x];
        const uint32_t before = runs.marks_before(blockIdx.x);
        A items[mark_items];
        fold.read([&](auto load) {
            if (len >= mark_tile) {
#pragma unroll
                for (unsigned k = 0; k < mark_items; ++k)
                    items[k] = load(size_t(start) + threadIdx.x + k * block_threads);
#pragma unroll
                for (unsigned k = 0; k < mark_items; ++k)
                    shared[spread(threadIdx.x) + spread(k * block_threads)] = items[k];
                return;
            }
#pragma unroll 1
            for (unsigned i = threadIdx.x; i < mark_tile; i += block_threads)
                shared[spread(i)] = i < len ? load(start + i) : fold.identity();
        });
        __syncthreads();

        Since own = {fold.identity(), uint32_t(__popc(word))}, all = {fold.identity(), 0};
#pragma unroll
        for (unsigned k = 0; k < mark_items; ++k) {
            items[k] = shared[spread(first) + k];
            own.total = word >> k & 1 ? items[k] : fold(own.total, items[k]);
        }
        const Since earlier = block_exclusive_scan(own, all, [&](Since a, Since b) {
            return Since{b.marks ? b.total : fold(a.total, b.total), a.marks + b.marks};
        });
        // Each element is replaced by the fold before it, so each mark finds there the run that it ends.
        A total = earlier.total;
#pragma unroll
        for (unsigned k = 0; k < mark_items; ++k) {
            shared[spread(first) + k] = total;
            total = word >> k & 1 ? items[k] : fold(total, items[k]);
        }
        list_marks(word, starts + earlier.marks);
        __syncthreads();

        constexpr unsigned batch = 4;
        for (uint32_t i = threadIdx.x; i < all.marks; i += batch * block_threads) {
            uint64_t loaded[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; ++k)
                if (i + k * block_threads < all.marks)
                    loaded[k] = keys.load(start + starts[i + k * block_threads]);
#pragma unroll
            for (unsigned k = 0; k < batch; ++k)
                if (i + k * block_threads < all.marks) keys.output(before + i + k * block_threads, loaded[k]);
        }
        for (uint32_t i = threadIdx.x + 1; i < all.marks; i += block_threads)
            fold.write_result(before + i - 1, 0, shared[spread(starts[i])]);
        if (threadIdx.x != 0) return;
        runs.tails[blockIdx.x] = all.total;
        if (all.marks) runs.heads[blockIdx.x] = shared[spread(starts[0])];
    }
};

// A group of lanes for the end of each tile finishes the run that ends in the next, or with the data.
template <class Fold>
struct ReduceAcrossTiles {
    Runs<Fold> runs;
    uint64_t* count;

    __device__ void operator()() const {
        const Fold& fold = runs.fold;
        const uint32_t tiles = runs.marks.tiles(), tile = blockIdx.x * block_groups + group();
        const bool is_last = tile + 1 == tiles;
        const uint32_t marks = tile < tiles ? runs.marks.counts[tile] : 0;
        const bool ends = is_last || (tile < tiles && runs.marks.counts[tile + 1] != marks);
        auto total = fold.identity();
        if (ends) {
            // The run starts in the first tile that has this count.
            uint32_t first = tile;
            if (runs.marks_before(tile) == marks)
                first =
                    uint32_t(Segments{{tile, nullptr, runs.marks.counts, 0, 0, 0, 0}}.first_reaching(marks));
#pragma unroll 8
            for (uint32_t t = first + lane(); t <= tile; t += group_lanes) total = fold(total, runs.tails[t]);
            if (!is_last && lane() == group_lanes - 1) total = fold(total, runs.heads[tile + 1]);
        }
        total = lanes_reduce(total, group_lanes, fold);
        if (ends && lane() == 0) fold.write_result(marks - 1, 0, total);
        if (is_last && lane() == 0) *count = marks;
    }
};

}  // namespace rocprim_shim::kernels
