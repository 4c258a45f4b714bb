// Computes: a block's loads of a tile or a leaf of the distribution sort, from the fragments that hold it.
// Method: a bitmap marks the positions at which a fragment begins. The index of an item's fragment is that of
//   the warp's first fragment, plus the number of the warp's marks up to the item. So all lanes have work
//   however long the fragments are, and the lanes within one fragment read neighbouring words.
// Shared memory: the caller's `FragmentMarks`.
// Barriers: in `find_fragments`, after the bitmap is cleared and after it is filled.
#pragma once
#include "device/sort/distribution/work.hpp"
#include "device/sort/warp_items.hpp"

namespace rocprim_shim::distribution {

// The shared memory of a `PieceReader`, for a block of `Threads` threads with `Count` items each.
template <unsigned Threads, unsigned Count>
struct alignas(vector_bytes) FragmentMarks {
    // A bit for each position of the piece. A fragment that begins at a warp's first position has no mark.
    uint32_t words[Threads / warp_lanes * Count];
    // For each warp, the fragment that holds the warp's first position.
    uint32_t first_fragments[Threads / warp_lanes];
};

template <unsigned Threads, unsigned Count>
struct PieceReader {
    static constexpr unsigned warp_len = WarpItems<Count>::warp_len;
    const Fragment* fragments;
    Piece piece;
    WarpItems<Count> items;
    FragmentMarks<Threads, Count>& marks;

    // Fills `marks`. Every thread of the block must call it, before any `load`.
    __device__ void find_fragments() const {
        if (!piece.has_fragments()) return;
        if (threadIdx.x < Threads / warp_lanes * Count) marks.words[threadIdx.x] = 0;
        __syncthreads();
        bool has_more = true;
#pragma unroll 1
        for (uint32_t first = piece.first_fragment; has_more; first += Threads) {
            const uint32_t fragment = first + threadIdx.x;
            const uint32_t begin = offset_of(fragment);
            const uint32_t end = offset_of(fragment + 1);
            has_more = offset_of(first + Threads) < piece.len;
            if (begin < end) mark(fragment, begin, end);
        }
        __syncthreads();
    }

    // Loads this thread's items from `buffer`, whose elements are `Stride` words apart. Items that do not
    // exist become 0.
    template <unsigned Stride = 1, class W>
    __device__ void load(const W* buffer, W (&loaded)[Count]) const {
        if (!piece.has_fragments())
            return items.template load<Stride>(buffer + size_t(piece.begin) * Stride, loaded);
#pragma unroll
        for (W& item : loaded) item = 0;
        if (items.left_for_warp <= 0) return;
        const uint32_t lanes_so_far = all_ones<uint32_t> >> (warp_lanes - 1 - lane());
        const uint32_t* const words = marks.words + warp() * Count;
        uint32_t fragment = marks.first_fragments[warp()];
        uint32_t positions[Count];
#pragma unroll
        for (unsigned k = 0; k < Count; ++k) {
            const uint32_t shift = fragments[fragment + __popc(words[k] & lanes_so_far)].shift;
            positions[k] = piece.begin + items.index(k) + shift;
            fragment += __popc(words[k]);
        }
        items.for_each([&](unsigned k) { loaded[k] = buffer[size_t(positions[k]) * Stride]; });
    }

    // Prefetches what later blocks will read first: the fragment list of the piece that is `distance` places
    // ahead in `list`, and the entry of the piece that is twice as far. The last warp does this, since it
    // most often has no items.
    template <class Entry>
    __device__ void prefetch_ahead(const List<Entry>& list, uint32_t distance) const {
        if (warp() != Threads / warp_lanes - 1) return;
        if (const Entry* const far = list.at(blockIdx.x + 2 * distance)) vendor::prefetch(far);
        const Entry* const near = list.at(blockIdx.x + distance);
        if (!near || !piece.has_fragments()) return;
        const Piece later = piece_of(*near);
        constexpr unsigned line_fragments = cache_line_bytes / sizeof(Fragment);
        const uint32_t offset = lane() * line_fragments;
        if (offset <= digit_count && later.first_fragment + offset < later.end_fragment)
            vendor::prefetch(fragments + later.first_fragment + offset);
    }

private:
    // Where a fragment begins in the piece, clamped to the piece's ends.
    __device__ uint32_t offset_of(uint32_t fragment) const {
        const uint32_t begin = fragments[lesser(fragment, piece.end_fragment - 1)].begin;
        const uint32_t offset = lesser(greater(begin, piece.begin) - piece.begin, piece.len);
        return fragment < piece.end_fragment ? offset : piece.len;
    }

    __device__ void mark(uint32_t fragment, uint32_t begin, uint32_t end) const {
        if (begin % warp_len != 0) atomicOr(&marks.words[begin / warp_lanes], 1u << begin % warp_lanes);
#pragma unroll 1
        for (uint32_t warp = (begin + warp_len - 1) / warp_len; warp * warp_len < end; ++warp)
            marks.first_fragments[warp] = fragment;
    }
};

}  // namespace rocprim_shim::distribution
