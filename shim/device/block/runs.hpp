// A run is a stretch of consecutive keys that a sort would tie, and its head is its first key. This file
// finds the heads, and reads the key of each run.
#pragma once
#include "device/block/bitmap.hpp"
#include "device/block/segment_flags.hpp"
#include "device/core/access.hpp"
#include "device/core/kernel.hpp"

namespace rocprim_shim {

// The test, for `FillBitmap`, of whether a key is the head of a run.
template <class W>
struct IsRunHead {
    using Code = CodeOf<W>;
    const W* keys;
    // The sign bit of a float, or 0 for integers.
    Code sign_bit;
    // Keys whose magnitudes are above this value all count as equal. It is the bits of infinity if NaNs are
    // equal, and otherwise all ones.
    Code greatest_distinct;

    struct Neighbours {
        Code previous;
        Code current;
    };

    __device__ Neighbours load(size_t i, bool is_first) const {
        return {keys[is_first ? i : i - 1], keys[i]};
    }

    // The operators are bitwise because, with `&&` and `||`, the compiler might branch for each item.
    __device__ bool passes(Neighbours pair, bool is_first) const {
        const bool differ = pair.previous != pair.current;
        const bool either_is_nonzero = ((pair.previous | pair.current) & ~sign_bit) != 0;
        const bool either_is_distinct =
            lesser<Code>(pair.previous & ~sign_bit, pair.current & ~sign_bit) <= greatest_distinct;
        return is_first | (differ & either_is_nonzero & either_is_distinct);
    }
};

// Computes: a bitmap of heads in which each segment starts a run, and no element outside the segments does.
// Method: each block corrects one tile of the bitmap. This kernel runs before the bitmap's
//   counts are scanned.
// Shared memory and barriers: those of one `block_reduce`.
struct SplitRunsAtSegments {
    static constexpr LaunchShape shape = {};
    Bitmap heads;
    Segments segments;

    __device__ void operator()() const {
        const size_t first = blockIdx.x * bitmap_tile + threadIdx.x * bitmap_items;
        size_t segment = 0;
        const auto found =
            SegmentFlags::find(segments, first, lesser(first + bitmap_items, segments.extent), segment);
        uint16_t& flags = heads.thread_flags(blockIdx.x);
        flags = uint16_t((flags | found.heads) & found.inside);
        const uint32_t count = block_reduce(uint32_t(__popc(flags)), Add{});
        if (threadIdx.x == 0) heads.counts[blockIdx.x] = count;
    }
};

// Reads the key of a run, with +0 for a run of zeros, and writes it to the list of unique keys.
struct RunKeys {
    LoadWord input;
    StoreWord store;
    // The bits of -0, or 0 for integers.
    uint64_t minus_zero;

    SHIM_FN static RunKeys of(const void* keys, Format format, void* unique_keys) {
        const uint64_t minus_zero = format.kind == Kind::Float ? format.top_bit() : 0;
        return {{keys, format.size}, {unique_keys, format.size}, minus_zero};
    }

    __device__ uint64_t of_head(uint64_t key) const { return key == minus_zero ? 0 : key; }
    __device__ uint64_t load(uint32_t head) const { return of_head(input(head)); }
};

}  // namespace rocprim_shim
