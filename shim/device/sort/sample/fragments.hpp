// Computes: where each item of a bucket lies among the tiles.
// Method: a scan of the bucket's fragments lists those that are not empty. A bitmap marks the index in the
//   bucket at which each begins. An item's fragment is then that of its warp's first item, plus the marks up
//   to the item.
// Shared memory: this struct.
// Barriers: in `list`, those of the scan, and one after the struct is written.
#pragma once
#include "device/core/search.hpp"
#include "device/sort/sample/split.hpp"

namespace rocprim_shim::sample_sort {

// The bitmap covers the bucket's first `Capacity` items.
template <unsigned Capacity>
struct Fragments {
    static constexpr unsigned rows = Capacity / warp_lanes;
    static_assert(rows <= threads);
    // The bucket's position in the output, and its length.
    uint32_t begin;
    uint32_t len;
    uint32_t count;
    // For each fragment, the index in the bucket of its first item. Adding its shift to an index gives that
    // item's position among the tiles.
    uint32_t begins[max_tiles];
    uint32_t shifts[max_tiles];
    // For each 32 items, the first item's fragment, and the other items at which a fragment begins.
    struct alignas(8) {
        uint32_t first;
        uint32_t marks;
    } by_row[rows];

    // Every thread of the block must call it.
    template <class Code>
    __device__ void list(const Tiles<Code>& tiles, uint32_t bucket) {
        constexpr unsigned per_thread = tuning::sample_sort_tiles_per_thread;
        Sums own[per_thread] = {};
        Sums own_total = {};
#pragma unroll
        for (unsigned k = 0; k < per_thread; ++k) {
            const uint32_t tile = threadIdx.x * per_thread + k;
            const uint16_t* const start = tiles.starts + tile * tiles.row_len() + bucket;
            if (tile < tiles.count) own[k] = Sums::of(start[0], start[1] - start[0]);
            own_total.fields += own[k].fields;
        }
        if (threadIdx.x < rows) by_row[threadIdx.x].marks = 0;
        Sums before = {block_exclusive_sum<threads>(own_total.fields)};
#pragma unroll
        for (unsigned k = 0; k < per_thread; ++k) {
            const uint32_t position = (threadIdx.x * per_thread + k) * tiles.tile_len + own[k].starts();
            if (own[k].len() != 0) add(before.count(), before.len(), own[k].len(), position);
            before.fields += own[k].fields;
        }
        if (threadIdx.x == threads - 1) {
            begin = before.starts();
            len = before.len();
            count = before.count();
        }
        __syncthreads();
    }

    // The position among the tiles of the item `index`, which must be below `Capacity`.
    __device__ uint32_t position_of(uint32_t index) const {
        const auto row = by_row[index / warp_lanes];
        return index + shifts[row.first + __popc(row.marks << (warp_lanes - 1 - index % warp_lanes))];
    }

    // The same for any item, by a search.
    __device__ uint32_t search_position_of(uint32_t index) const {
        return index + shifts[partition_point(0u, count,
                                              [&](uint32_t fragment) { return begins[fragment] <= index; }) -
                              1];
    }

private:
    // Three sums over some fragments, as the fields of one word: of their starts in their tiles, of their
    // lengths, and of those that are not empty.
    struct Sums {
        static constexpr unsigned field_bits = 24;
        uint64_t fields;

        __device__ static Sums of(uint64_t start, uint64_t len) {
            return {len | start << field_bits | uint64_t(len != 0) << 2 * field_bits};
        }
        __device__ uint32_t len() const { return uint32_t(fields & low_bits(field_bits)); }
        __device__ uint32_t starts() const { return uint32_t(fields >> field_bits & low_bits(field_bits)); }
        __device__ uint32_t count() const { return uint32_t(fields >> 2 * field_bits); }
    };
    static_assert(max_tiles * SplitTiles<uint32_t>::max_tile_len < 1 << Sums::field_bits);

    __device__ void add(uint32_t fragment, uint32_t first, uint32_t fragment_len, uint32_t position) {
        begins[fragment] = first;
        shifts[fragment] = position - first;
        if (first < Capacity && first % warp_lanes != 0)
            atomicOr(&by_row[first / warp_lanes].marks, 1u << first % warp_lanes);
        const uint32_t end = lesser(first + fragment_len, uint32_t(Capacity));
#pragma unroll 1
        for (uint32_t row = (first + warp_lanes - 1) / warp_lanes; row * warp_lanes < end; ++row)
            by_row[row].first = fragment;
    }
};

}  // namespace rocprim_shim::sample_sort
