// Computes: a block's loads of a tile or a leaf of the distribution sort, from the runs that hold it.
// Method: a bitmap marks the positions at which a run begins. An item's run is its warp's first run, plus the
//   marks up to the item. So all lanes have work however long the runs are, and the lanes within one run read
//   neighbouring words.
// Shared memory: the caller's `RunMarks`.
// Barriers: in `find_runs`, after the bitmap is cleared and after it is filled.
#pragma once
#include "device/sort/distribution/items.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

// For a block of `Threads`, with `Count` items each.
template <unsigned Threads, unsigned Count>
struct alignas(vector_bytes) RunMarks {
    // A word for each item of each warp. A run that begins a warp's items has no mark.
    uint32_t words[Threads / warp_lanes * Count];
    uint32_t first_runs[Threads / warp_lanes];
};

template <unsigned Threads, unsigned Count>
struct PieceReader {
    static constexpr unsigned warp_len = Items<Count>::warp_len;
    const Run* runs;
    Piece piece;
    Items<Count> items;
    RunMarks<Threads, Count>& marks;

    // Every thread of the block must call it, before any `load`.
    __device__ void find_runs() const {
        if (!piece.has_runs()) return;
        if (threadIdx.x < Threads / warp_lanes * Count) marks.words[threadIdx.x] = 0;
        __syncthreads();
        bool has_more = true;
#pragma unroll 1
        for (uint32_t first = piece.first_run; has_more; first += Threads) {
            const uint32_t run = first + threadIdx.x;
            const uint32_t begin = offset_of(run);
            const uint32_t end = offset_of(run + 1);
            has_more = offset_of(first + Threads) < piece.len;
            if (begin < end) mark(run, begin, end);
        }
        __syncthreads();
    }

    // The elements are `Stride` words apart. Items that do not exist become 0.
    template <unsigned Stride = 1, class W>
    __device__ void load(const W* buffer, W (&loaded)[Count]) const {
        if (!piece.has_runs())
            return items.template load<Stride>(buffer + size_t(piece.begin) * Stride, loaded);
#pragma unroll
        for (W& item : loaded) item = 0;
        if (items.left_for_warp <= 0) return;
        const uint32_t lanes_so_far = all_ones<uint32_t> >> (warp_lanes - 1 - lane());
        const uint32_t* const words = marks.words + warp() * Count;
        uint32_t run = marks.first_runs[warp()];
        uint32_t positions[Count];
#pragma unroll
        for (unsigned k = 0; k < Count; ++k) {
            const uint32_t shift = runs[run + __popc(words[k] & lanes_so_far)].shift;
            positions[k] = piece.begin + items.index(k) + shift;
            run += __popc(words[k]);
        }
        items.for_each([&](unsigned k) { loaded[k] = buffer[size_t(positions[k]) * Stride]; });
    }

    // Starts to fetch the first runs of a piece that a later block will take.
    __device__ void prefetch_runs(const Piece& later) const {
        constexpr unsigned line_runs = cache_line_bytes / sizeof(Run);
        const uint32_t offset = threadIdx.x * line_runs;
        if (offset <= digit_count && later.first_run + offset < later.end_run)
            vendor::prefetch(runs + later.first_run + offset);
    }

private:
    // Where a run begins in the piece, clamped to its ends.
    __device__ uint32_t offset_of(uint32_t run) const {
        const uint32_t begin = runs[lesser(run, piece.end_run - 1)].begin;
        const uint32_t offset = lesser(greater(begin, piece.begin) - piece.begin, piece.len);
        return run < piece.end_run ? offset : piece.len;
    }

    __device__ void mark(uint32_t run, uint32_t begin, uint32_t end) const {
        if (begin % warp_len != 0) atomicOr(&marks.words[begin / warp_lanes], 1u << begin % warp_lanes);
#pragma unroll 1
        for (uint32_t warp = (begin + warp_len - 1) / warp_len; warp * warp_len < end; ++warp)
            marks.first_runs[warp] = run;
    }
};

}  // namespace rocprim_shim::distribution
