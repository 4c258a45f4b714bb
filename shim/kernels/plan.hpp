// Segments binned by length. Bin b holds those of at most 2^b elements and more than half that. One that fits
// a tile has one entry; a longer one has an entry for each tile's worth, its pieces, one after another. The
// entries of higher bins come first. The lowest bin in use may also take those below it.
#pragma once
#include "network.hpp"
#include "rocprim_shim/segments.h"
#include "support/segments.hpp"

namespace rocprim_shim::kernels {

constexpr unsigned bin_count = ROCPRIM_SHIM_PLAN_BINS;

// `len` is not 0.
SHIM_FN unsigned bin_of(uint32_t len) { return len == 1 ? 0 : 32 - unsigned(__builtin_clz(len - 1)); }
SHIM_FN uint32_t pieces_of(uint32_t len) { return (len + tile_len - 1) / tile_len; }

// A short segment's begin and length; or a long one's number, and which of its pieces this is.
struct alignas(8) Entry {
    uint32_t first, second;
};

struct Piece {
    // Of its segment.
    uint32_t begin, len;
    // Where it starts in the segment.
    uint32_t offset;

    SHIM_FN unsigned merges() const { return greater(bin_of(len), tile_bits) - tile_bits; }
};

// The segments need not be in order. Rows have no entries: theirs follow from the row's length.
struct Plan {
    Segments segments;
    const Entry* entries;

    // `entry` is of a long segment.
    __device__ Piece piece(uint32_t entry) const {
        const uint32_t in_row = pieces_of(uint32_t(segments.longest));
        const Entry e = entries ? entries[entry] : Entry{entry / in_row, entry % in_row};
        const uint32_t begin = uint32_t(segments.begin(e.first));
        return {begin, uint32_t(segments.end(e.first)) - begin, e.second * tile_len};
    }
};

// Adds the number of entries of each bin to `totals`. If there are `entries`, it writes them too, and
// `totals` starts as zeros while `sizes` has the result of a first run.
struct BinSegments {
    static constexpr unsigned items = 8, tile = items * block_threads;

    const uint32_t *begins, *ends;
    uint32_t count;
    uint32_t* totals;
    rocprim_shim_plan_sizes sizes;
    Entry* entries;

    __device__ void operator()() const {
        __shared__ uint32_t places[bin_count];
        if (threadIdx.x < bin_count) places[threadIdx.x] = 0;
        __syncthreads();
        const uint32_t first = blockIdx.x * tile + threadIdx.x;
        unsigned lowest = 0;
#pragma unroll
        for (unsigned bin = bin_count; bin-- > 0;) lowest = sizes.entries[bin] ? bin : lowest;
        const auto bin_for = [&](uint32_t len) { return greater(bin_of(len), lowest); };
        uint32_t lens[items], place[items] = {};
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const uint32_t i = first + k * block_threads;
            // The offsets may not have been checked yet.
            lens[k] = i < count ? lesser(ends[i] - begins[i], uint32_t(segment_limit)) : 0;
        }
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (lens[k]) place[k] = atomicAdd(&places[bin_for(lens[k])], pieces_of(lens[k]));
        __syncthreads();
        if (threadIdx.x < bin_count && places[threadIdx.x]) {
            uint32_t start = atomicAdd(&totals[threadIdx.x], places[threadIdx.x]);
#pragma unroll
            for (unsigned bin = 0; bin < bin_count; ++bin)
                start += bin > threadIdx.x ? sizes.entries[bin] : 0;
            places[threadIdx.x] = start;
        }
        if (!entries) return;
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            if (!lens[k]) continue;
            const uint32_t i = first + k * block_threads;
            Entry* own = entries + places[bin_for(lens[k])] + place[k];
            if (lens[k] <= tile_len)
                *own = {begins[i], lens[k]};
            else
                for (uint32_t piece = 0; piece < pieces_of(lens[k]); ++piece) own[piece] = {i, piece};
        }
    }
};

}  // namespace rocprim_shim::kernels
