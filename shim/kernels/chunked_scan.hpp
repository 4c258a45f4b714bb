// A segmented scan of any fold. Elements outside every segment are not written.
#pragma once
#include "chunks.hpp"

namespace rocprim_shim::kernels {

template <class Fold>
struct ChunkedScan {
    using A = typename Fold::Accumulator;
    Chunks<Fold> chunks;
    bool exclusive;
    A initial;

    // The fold of a run of elements since the last segment began in it, and whether one did.
    struct Run {
        A total;
        uint32_t restarted;
    };
    struct Join {
        const Fold& fold;
        __device__ Run operator()(Run a, Run b) const {
            return {b.restarted ? b.total : fold(a.total, b.total), a.restarted | b.restarted};
        }
    };

    // Bit k says something of a thread's item k.
    struct Marks {
        unsigned begins, inside;
    };

    // `segment` is the thread's place in the segments, and only moves forwards.
    __device__ Marks mark(size_t first, size_t last, size_t& segment) const {
        const Segments& segments = chunks.segments;
        Marks marks = {};
        for (size_t i = first; i < last;) {
            segment = segments.first_reaching(i + 1, segment);
            const size_t begin = segments.begin(segment);
            if (begin >= last) break;
            const size_t end = lesser(segments.end(segment), last);
            const unsigned from = unsigned(greater(begin, i) - first);
            if (begin >= i) marks.begins |= 1u << from;
            marks.inside |= (1u << unsigned(end - first)) - (1u << from);
            i = end;
        }
        return marks;
    }

    __device__ void operator()() const {
        __shared__ A items[fold_tile];
        __shared__ unsigned inside[block_threads];
        const Fold& fold = chunks.fold;
        const size_t begin = chunks.start(blockIdx.x), end = chunks.start(blockIdx.x + 1);
        const bool gaps = chunks.segments.covered != chunks.segments.extent;
        size_t segment = chunks.first_reaching(begin + 1);
        Run running = {block_reduce(chunks.share_of_tails(segment), fold), 0};
        A* const own = items + threadIdx.x * fold_items;

        for (size_t tile = begin; tile < end; tile += fold_tile) {
            const unsigned len = unsigned(lesser<size_t>(end - tile, fold_tile));
            fold.read([&](auto load) {
                A loaded[fold_items];
#pragma unroll
                for (unsigned k = 0; k < fold_items; ++k)
                    loaded[k] = load(tile + lesser(k * block_threads + threadIdx.x, len - 1));
#pragma unroll
                for (unsigned k = 0; k < fold_items; ++k) items[k * block_threads + threadIdx.x] = loaded[k];
            });
            const size_t first = tile + threadIdx.x * fold_items;
            const Marks marks = mark(first, lesser(first + fold_items, end), segment);
            inside[threadIdx.x] = marks.inside;
            __syncthreads();

            Run run = {fold.identity(), marks.begins};
#pragma unroll
            for (unsigned k = 0; k < fold_items; ++k)
                run.total = marks.begins >> k & 1 ? own[k] : fold(run.total, own[k]);
            A total = block_exclusive_scan(run, running, Join{fold}).total;
#pragma unroll
            for (unsigned k = 0; k < fold_items; ++k) {
                const A before = marks.begins >> k & 1 ? fold.identity() : total;
                total = fold(before, own[k]);
                own[k] = exclusive ? fold(initial, before) : total;
            }
            __syncthreads();

            fold.write([&](auto store) {
                for (unsigned j = threadIdx.x; j < len; j += block_threads)
                    if (!gaps || inside[j / fold_items] >> j % fold_items & 1) store(tile + j, items[j]);
            });
            __syncthreads();
        }
    }
};

// Exclusive if `initial`, a host value of the output type, is not null.
template <class Fold>
void chunked_scan(Call& call, const Fold& fold, const Segments& segments, const void* initial) {
    if (segments.covered == 0) return;
    // One block scans a few tiles in less time than a launch takes.
    const Chunks<Fold> chunks = segments.extent <= 2 * fold_tile
                                    ? Chunks<Fold>{fold, segments, 2 * fold_tile, 1, nullptr}
                                    : reduce_tails(call, fold, segments);
    call.launch(chunks.count, ChunkedScan<Fold>{chunks, initial != nullptr,
                                                initial ? fold.from_host(initial) : fold.identity()});
}

}  // namespace rocprim_shim::kernels
