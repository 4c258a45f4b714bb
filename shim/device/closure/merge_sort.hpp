// Computes: the stable order of each segment by a closure's comparison. An item is an element's index, and
//   the fields that the comparison reads. Even if the comparison is not a consistent ordering, the result is
//   a permutation of each segment.
// Method: merge sort. A thread sorts its blocked items by odd-even transposition, and a block merges its
//   threads' items into a sorted tile. Each later pass merges pairs of sorted runs. In a pass, one kernel
//   splits each pair among tiles by merge path, and a second kernel merges each tile. A pair whose splits
//   cross is copied, as in tile_merger.hpp.
//
//   Runs begin at multiples of their length, wherever the segments lie. Only the segment that crosses the
//   middle of a pair needs merging, and the rest of the pair is copied.
// Shared memory: a `MergeTile`. The kernel that sorts the tiles also keeps the bounds of the segment around
//   each thread's first item.
// Barriers: one after the tile is loaded, one after the threads have sorted their items, and those
//   of the merges.
#pragma once
#include "device/closure/tile_merger.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// What one tile of a pass merges.
struct TileRuns {
    // The positions in the tile that are merged. The tile's share of the first run is loaded before `middle`,
    // and its share of the second run after.
    AdjacentRuns outputs;
    // Where the two runs' shares begin in the input.
    uint32_t left;
    uint32_t right;
};

struct MergeSortJob {
    // The data ends where the last segment does, and is not empty.
    Segments segments;
    const void* input;
    void* output;
    // If not null, `order` receives the items' indices, and nothing is written to `output`.
    uint32_t* order;

    // The length of the sorted runs that this pass merges. A shifted pass pairs run 1 with run 2, and so on,
    // instead of run 0 with run 1.
    uint32_t run_len;
    bool is_shifted;
    // The number of this pass, counted from 1.
    uint32_t pass;
    // For each tile, what `SplitItemRuns` found for `MergeItemTiles` to merge.
    TileRuns* tile_runs;
    // For each pair, the last pass in which its splits crossed. Must be zeroed before the first pass.
    uint32_t* crossed_in;

    __device__ uint32_t len() const { return uint32_t(segments.extent); }
    __device__ uint32_t pair_of(uint32_t position) const { return (position / run_len + is_shifted) / 2; }

    // The segment that holds the elements on both sides of `position`, as a pair of runs whose middle is
    // `position`. If there is no such segment, the pair is empty. The search starts from `segment`,
    // and advances it.
    __device__ AdjacentRuns segment_across(uint32_t position, size_t& segment) const {
        const AdjacentRuns none = {position, position, position};
        if (position >= len()) return none;
        if (segments.are_rows()) segment = position / uint32_t(lesser<size_t>(segments.stride, len()));
        segment = segments.first_ending_after(position, segment);
        const auto begin = uint32_t(segments.begin(segment));
        return begin < position ? AdjacentRuns{begin, position, uint32_t(segments.end(segment))} : none;
    }

    template <class Tile>
    __device__ void store(const Tile& tile) const {
#pragma unroll
        for (unsigned k = 0; k < Tile::items_per_thread; ++k) {
            const uint32_t position = blockIdx.x * Tile::len + striped(k);
            if (position >= len()) break;
            if (order)
                order[position] = tile.items[striped(k)].words[0];
            else
                static_cast<typename Tile::Item*>(output)[position] = tile.items[striped(k)];
        }
    }
};

// The first kernel, in which each block sorts one tile.
template <class Closure>
struct SortItemTiles {
    static constexpr LaunchShape shape = {};
    MergeSortJob job;
    Closure closure;

    using Tile = MergeTile<Closure>;
    using Item = typename Closure::Item;
    static constexpr unsigned items = Tile::items_per_thread;

    __device__ void operator()() const {
        __shared__ Tile tile;
        __shared__ AdjacentRuns segment_around[block_threads];
        const uint32_t tile_begin = blockIdx.x * Tile::len;
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            tile.items[striped(k)] = closure.load(lesser(tile_begin + striped(k), job.len() - 1));
        tile.have_crossed[threadIdx.x] = 0;

        const uint32_t first = tile_begin + threadIdx.x * items;
        size_t segment = 0;
        const AdjacentRuns around =
            job.segment_across(first, segment).within(tile_begin, tile_begin + Tile::len);
        segment_around[threadIdx.x] = {around.begin - tile_begin, first - tile_begin,
                                       around.end - tile_begin};
        const uint32_t links = find_links(first, segment);
        __syncthreads();
        sort_thread_items(tile.items + threadIdx.x * items, links);
        __syncthreads();

#pragma unroll 1
        for (unsigned run_threads = 1; run_threads < block_threads; run_threads *= 2) {
            const unsigned first_thread = threadIdx.x & ~(2 * run_threads - 1);
            const unsigned middle_thread = first_thread + run_threads;
            const unsigned end_thread = middle_thread + run_threads;
            const AdjacentRuns pair =
                segment_around[middle_thread].within(first_thread * items, end_thread * items);
            tile.merge(closure, pair, middle_thread);
        }
        job.store(tile);
    }

    // Bit k is set if this thread's items k - 1 and k are in one segment.
    __device__ uint32_t find_links(uint32_t first, size_t segment) const {
        uint32_t links = 0;
        unsigned k = 1;
        while (k < items) {
            const uint32_t linked_end = lesser(job.segment_across(first + k, segment).end - first, items);
            links |= (1u << linked_end) - (1u << k);
            k = linked_end + 1;
        }
        return links;
    }

    __device__ void sort_thread_items(Item* thread_items, uint32_t links) const {
        Item held[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) held[k] = thread_items[k];
#pragma unroll 1
        for (unsigned step = 0; step < items; step += 2) {
            transpose<1>(held, links);
            transpose<2>(held, links);
        }
#pragma unroll
        for (unsigned k = 0; k < items; ++k) thread_items[k] = held[k];
    }

    // One phase of odd-even transposition: compares each of the items `First`, `First + 2`, ... with the item
    // before it, and swaps the two if they are out of order.
    template <unsigned First>
    __device__ void transpose(Item (&held)[items], uint32_t links) const {
#pragma unroll
        for (unsigned k = First; k < items; k += 2) {
            const Item earlier = held[k - 1];
            const Item later = held[k];
            const bool swaps = closure.test(later, earlier) && has_bit(links, k);
            held[k - 1] = choose(swaps, later, earlier);
            held[k] = choose(swaps, earlier, later);
        }
    }
};

// Each lane finds the split at the start of one tile, and gets the split at that tile's end from the next
// lane. So the last lane of a warp has no tile of its own.
constexpr unsigned tiles_split_by_warp = warp_lanes - 1;

// The first kernel of a pass, which fills `job.tile_runs` and records the pairs whose splits cross.
template <class Closure>
struct SplitItemRuns {
    static constexpr LaunchShape shape = {};
    MergeSortJob job;
    Closure closure;

    static constexpr unsigned tile_len = MergeTile<Closure>::len;

    __device__ void operator()() const {
        const uint32_t tile = (blockIdx.x * block_warps + warp()) * tiles_split_by_warp + lane();
        const uint32_t tile_begin = lesser(tile * tile_len, job.len());
        const AdjacentRuns pair = runs_around(tile_begin);
        const uint32_t left =
            pair.split(closure, static_cast<const typename Closure::Item*>(job.input), tile_begin);
        const uint32_t next_left = shuffle(left, (lane() + 1) % warp_lanes);
        if (lane() == tiles_split_by_warp || tile_begin == job.len()) return;

        const uint32_t begin = pair.clamp(tile_begin);
        const uint32_t end = pair.clamp(tile_begin + tile_len);
        const uint32_t left_end = end == pair.end ? pair.middle : next_left;
        if (left_end < left || left_end - left > end - begin)
            atomicMax(&job.crossed_in[job.pair_of(tile_begin)], job.pass);
        job.tile_runs[tile] = {
            {begin, begin + (left_end - left), end}, left, pair.other_split(left, tile_begin)};
    }

    // Takes the pair of runs that holds `position`, and returns the part of the pair that needs merging.
    __device__ AdjacentRuns runs_around(uint32_t position) const {
        const size_t second_run = 2 * job.pair_of(position) + !job.is_shifted;
        const auto middle = uint32_t(lesser<size_t>(second_run * job.run_len, job.len()));
        size_t segment = 0;
        return job.segment_across(middle, segment)
            .within(middle - lesser(middle, job.run_len), middle + job.run_len);
    }
};

// The second kernel of a pass, in which each block merges one tile of the output.
template <class Closure>
struct MergeItemTiles {
    static constexpr LaunchShape shape = {};
    MergeSortJob job;
    Closure closure;

    using Tile = MergeTile<Closure>;

    __device__ void operator()() const {
        __shared__ Tile tile;
        const uint32_t tile_begin = blockIdx.x * Tile::len;
        const TileRuns runs = job.tile_runs[blockIdx.x];
        const bool is_copied =
            job.crossed_in[job.pair_of(tile_begin)] == job.pass || runs.outputs.begin == runs.outputs.end;
        const AdjacentRuns outputs =
            is_copied ? AdjacentRuns{tile_begin, tile_begin, tile_begin} : runs.outputs;
#pragma unroll
        for (unsigned k = 0; k < Tile::items_per_thread; ++k) {
            const uint32_t position = lesser(tile_begin + striped(k), job.len() - 1);
            const bool is_merged = position >= outputs.begin && position < outputs.end;
            const uint32_t in_runs = position < outputs.middle ? runs.left + (position - outputs.begin)
                                                               : runs.right + (position - outputs.middle);
            tile.items[striped(k)] =
                static_cast<const typename Tile::Item*>(job.input)[is_merged ? in_runs : position];
        }
        if (threadIdx.x == 0) tile.have_crossed[0] = 0;
        __syncthreads();
        const AdjacentRuns in_tile = {outputs.begin - tile_begin, outputs.middle - tile_begin,
                                      outputs.end - tile_begin};
        if (!is_copied) tile.merge(closure, in_tile, 0);
        job.store(tile);
    }
};

SHIM_CLOSURE_KERNEL(sort_tiles, MergeSortJob job, SortItemTiles<Closure>, {job, closure})
SHIM_CLOSURE_KERNEL(split_runs, MergeSortJob job, SplitItemRuns<Closure>, {job, closure})
SHIM_CLOSURE_KERNEL(merge_tiles, MergeSortJob job, MergeItemTiles<Closure>, {job, closure})

}  // namespace rocprim_shim
