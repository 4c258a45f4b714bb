// Computes: a scan of each segment, for any fold. It is the second kernel of chunks.hpp. Elements outside
//   every segment are not written.
// Method: a segmented scan with head flags (Sengupta, Harris, Zhang and Owens, 2007). A block takes its chunk
//   a tile at a time. Each thread folds its blocked items, the block scans those totals, and each thread then
//   scans its items again from the total before it.
// Shared memory: the tile, which is loaded and stored striped but scanned blocked; a word of flags for each
//   thread; and that of the block operations.
// Barriers: for each tile, one after it is loaded, one after it is scanned and one after it is stored.
//   A reversed scan has one more after each of the tile's two reversals.
#pragma once
#include "device/core/segment_flags.hpp"
#include "device/fold/chunks.hpp"

namespace rocprim_shim {

template <class Fold>
struct ChunkedScan {
    static constexpr LaunchShape shape = {};
    using Accumulator = typename Fold::Accumulator;
    Chunks<Fold> chunks;
    bool is_exclusive;
    // What an exclusive scan of each segment starts from.
    Accumulator initial;

    // A wider accumulator has fewer, so that the tile takes no more shared memory, down to one for each
    // thread.
    static constexpr unsigned fitting_items = tuning::scan_items * sizeof(uint64_t) / sizeof(Accumulator);
    static constexpr unsigned items = lesser(greater(fitting_items, 1u), tuning::scan_items);
    static constexpr unsigned tile_len = items * block_threads;
    static_assert(items < 32, "a thread's flags must fit a word");

    // Of some consecutive elements: their fold from the last head among them on, and whether there is a head.
    struct Partial {
        Accumulator total;
        uint32_t has_head;
    };

    __device__ void operator()() const {
        __shared__ Accumulator tile[tile_len];
        __shared__ unsigned inside_flags[block_threads];
        const size_t chunk_begin = chunks.begin(blockIdx.x);
        const size_t chunk_end = chunks.begin(blockIdx.x + 1);
        size_t segment = chunks.first_segment_reaching(chunk_begin + 1);
        Partial carry = {chunks.carry(segment), 0};

        for (size_t tile_begin = chunk_begin; tile_begin < chunk_end; tile_begin += tile_len) {
            const unsigned len = unsigned(lesser<size_t>(chunk_end - tile_begin, tile_len));
            const size_t start = chunks.in_memory(tile_begin, tile_begin + len);
            load_tile(start, len, tile);
            const size_t first = tile_begin + threadIdx.x * items;
            const auto flags =
                SegmentFlags::find(chunks.segments, first, lesser(first + items, chunk_end), segment);
            inside_flags[threadIdx.x] = flags.inside;
            __syncthreads();
            if (chunks.is_reversed) reverse(tile, len);
            scan_items(tile + threadIdx.x * items, flags.heads, carry);
            __syncthreads();
            if (chunks.is_reversed) reverse(tile, len);
            store_tile(start, striped_inside(len, inside_flags), tile);
            __syncthreads();
        }
    }

    // Past `len` it repeats the last element, so that the loads need no branch.
    __device__ void load_tile(size_t start, unsigned len, Accumulator* tile) const {
        chunks.fold.with_load([&](auto load) {
            Accumulator loaded[items];
#pragma unroll
            for (unsigned k = 0; k < items; ++k) loaded[k] = load(start + lesser(striped(k), len - 1));
#pragma unroll
            for (unsigned k = 0; k < items; ++k) tile[striped(k)] = loaded[k];
        });
    }

    // It is a step of its own so that a forward scan, which is bound by its instructions, has none of its
    // work.
    __device__ static void reverse(Accumulator* tile, unsigned len) {
#pragma unroll 1
        for (unsigned i = threadIdx.x; i < len / 2; i += block_threads) {
            const Accumulator first = tile[i];
            tile[i] = tile[len - 1 - i];
            tile[len - 1 - i] = first;
        }
        __syncthreads();
    }

    // Replaces this thread's items by their results.
    __device__ void scan_items(Accumulator* thread_items, unsigned heads, Partial& carry) const {
        const Fold& fold = chunks.fold;
        Partial partial = {fold.identity(), heads};
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            partial.total = has_bit(heads, k) ? thread_items[k] : fold(partial.total, thread_items[k]);

        const auto join = [&](Partial a, Partial b) {
            return Partial{b.has_head ? b.total : fold(a.total, b.total), a.has_head | b.has_head};
        };
        Accumulator total = block_exclusive_scan(partial, carry, join).total;

#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const Accumulator before = has_bit(heads, k) ? fold.identity() : total;
            total = fold(before, thread_items[k]);
            thread_items[k] = is_exclusive ? fold(initial, before) : total;
        }
    }

    // Bit k says whether this thread's striped item k is in a segment.
    __device__ unsigned striped_inside(unsigned len, const unsigned* inside_flags) const {
        const unsigned count = (len + block_threads - 1 - threadIdx.x) / block_threads;
        if (!chunks.segments.has_gaps(chunks.segments.extent)) return (1u << count) - 1;
        unsigned inside = 0;
#pragma unroll 1
        for (unsigned k = 0; k < count; ++k) {
            const unsigned item = chunks.is_reversed ? len - 1 - striped(k) : striped(k);
            inside |= unsigned(has_bit(inside_flags[item / items], item % items)) << k;
        }
        return inside;
    }

    __device__ void store_tile(size_t start, unsigned inside, const Accumulator* tile) const {
        chunks.fold.with_store([&](auto store) {
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (has_bit(inside, k)) store(start + threadIdx.x + k * block_threads, tile[striped(k)]);
        });
    }
};

}  // namespace rocprim_shim
