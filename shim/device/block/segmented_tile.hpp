// Computes: the loads and the stores of one tile of a scan within segments. Elements outside every segment
//   are not written.
// Method: the tile is loaded and stored striped, and scanned blocked, so it passes through shared memory. A
//   tile with one item for each thread stays in registers.
// Shared memory: the tile, and a word of flags for each thread.
// Barriers: one after the tile is loaded, one after it is scanned and one after it is stored. A reversed scan
//   has one more after each of the tile's two reversals.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/segment_flags.hpp"

namespace rocprim_shim {

template <class Fold, unsigned Items>
struct SegmentedTile {
    using Accumulator = typename Fold::Accumulator;
    static constexpr unsigned tile_len = Items * block_threads;
    static_assert(Items < 32, "a thread's flags must fit a word");

    const Fold& fold;
    const Segments& segments;
    // Whether all positions, including the segments' offsets, count backwards from `segments.extent`.
    bool is_reversed;
    // The tile covers the positions `begin..begin + len`.
    size_t begin;
    unsigned len;

    // Loads the tile, calls `scan_items(items, heads)` in every thread, and stores the tile. `scan_items`
    // replaces the thread's blocked items by their results. `segment` is the last segment that this thread
    // saw, and this function advances it.
    template <class ScanItems>
    __device__ void scan(size_t& segment, ScanItems scan_items) const {
        if constexpr (Items == 1)
            scan_in_registers(segment, scan_items);
        else
            scan_in_shared_memory(segment, scan_items);
    }

private:
    __device__ SegmentFlags find_flags(size_t& segment) const {
        const size_t first = begin + threadIdx.x * Items;
        return SegmentFlags::find(segments, first, lesser(first + Items, begin + len), segment);
    }

    template <class ScanItems>
    __device__ void scan_in_registers(size_t& segment, ScanItems scan_items) const {
        const size_t position = begin + lesser(striped(0), len - 1);
        const size_t index = is_reversed ? segments.extent - 1 - position : position;
        Accumulator item;
        fold.with_load([&](auto load) { item = load(index); });
        const SegmentFlags flags = find_flags(segment);
        scan_items(&item, flags.heads);
        if (flags.inside) fold.with_store([&](auto store) { store(index, item); });
    }

    template <class ScanItems>
    __device__ void scan_in_shared_memory(size_t& segment, ScanItems scan_items) const {
        __shared__ Accumulator tile[tile_len];
        __shared__ unsigned inside_flags[block_threads];
        const size_t start = is_reversed ? segments.extent - begin - len : begin;
        load_tile(start, tile);
        const SegmentFlags flags = find_flags(segment);
        inside_flags[threadIdx.x] = flags.inside;
        __syncthreads();
        if (is_reversed) reverse(tile);
        scan_items(tile + threadIdx.x * Items, flags.heads);
        __syncthreads();
        if (is_reversed) reverse(tile);
        store_tile(start, striped_inside(inside_flags), tile);
        __syncthreads();
    }

    // Positions past `len` repeat the last element, so that the loads need no branch.
    __device__ void load_tile(size_t start, Accumulator* tile) const {
        fold.with_load([&](auto load) {
            Accumulator loaded[Items];
#pragma unroll
            for (unsigned k = 0; k < Items; ++k) loaded[k] = load(start + lesser(striped(k), len - 1));
#pragma unroll
            for (unsigned k = 0; k < Items; ++k) tile[striped(k)] = loaded[k];
        });
    }

    // The reversal is a separate step so that it adds no instructions to a forward scan, which
    // is instruction-bound.
    __device__ void reverse(Accumulator* tile) const {
#pragma unroll 1
        for (unsigned i = threadIdx.x; i < len / 2; i += block_threads) {
            // hipcc keeps a struct in private memory if it is only ever copied whole.
            const Accumulator first = exchange_words(tile[i], [](uint32_t word) { return word; });
            tile[i] = tile[len - 1 - i];
            tile[len - 1 - i] = first;
        }
        __syncthreads();
    }

    // Bit k says whether this thread's striped item k is in a segment.
    __device__ unsigned striped_inside(const unsigned* inside_flags) const {
        const unsigned count = (len + block_threads - 1 - threadIdx.x) / block_threads;
        if (!segments.has_gaps(segments.extent)) return (1u << count) - 1;
        unsigned inside = 0;
#pragma unroll 1
        for (unsigned k = 0; k < count; ++k) {
            const unsigned item = is_reversed ? len - 1 - striped(k) : striped(k);
            inside |= unsigned(has_bit(inside_flags[item / Items], item % Items)) << k;
        }
        return inside;
    }

    __device__ void store_tile(size_t start, unsigned inside, const Accumulator* tile) const {
        fold.with_store([&](auto store) {
#pragma unroll
            for (unsigned k = 0; k < Items; ++k)
                if (has_bit(inside, k)) store(start + threadIdx.x + k * block_threads, tile[striped(k)]);
        });
    }
};

}  // namespace rocprim_shim
