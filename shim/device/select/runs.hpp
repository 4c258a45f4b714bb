// Runs of keys that a sort would tie: the test that finds the head of each, its key, and its length.
#pragma once
#include "device/core/access.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segment_flags.hpp"
#include "device/select/bitmap.hpp"

namespace rocprim_shim {

// A test for `FillBitmap`.
template <class W>
struct IsRunHead {
    using Code = CodeOf<W>;
    const W* keys;
    // 0 for integers.
    Code sign_bit;
    // Keys whose magnitudes are above this are all equal: an infinity, or else all ones.
    Code greatest_distinct;

    struct Neighbours {
        Code previous;
        Code current;
    };

    __device__ Neighbours load(size_t i, bool is_first) const {
        return {keys[is_first ? i : i - 1], keys[i]};
    }

    // With `&&` and `||`, the compiler might branch for each item.
    __device__ bool passes(Neighbours pair, bool is_first) const {
        const bool differ = pair.previous != pair.current;
        const bool either_is_nonzero = ((pair.previous | pair.current) & ~sign_bit) != 0;
        const bool either_is_distinct =
            lesser<Code>(pair.previous & ~sign_bit, pair.current & ~sign_bit) <= greatest_distinct;
        return is_first | (differ & either_is_nonzero & either_is_distinct);
    }
};

// Computes: a bitmap of heads in which each segment starts a run, and nothing outside them does.
// Method: a block takes a tile of the bitmap, before its counts are scanned.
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

// For `ForEach` segment: the number of its runs.
struct CountRunsInSegment {
    Segments runs;
    Segments segments;
    StoreWord counts;

    __device__ void operator()(size_t segment) const {
        const auto runs_before = [&](size_t position) {
            return lower_bound(LoadFrom<uint32_t>{runs.begins}, runs.true_count(), position);
        };
        counts(segment, runs_before(segments.end(segment)) - runs_before(segments.begin(segment)));
    }
};

// Reads the key of a run, with +0 for a run of zeros, and writes it to the list of unique keys.
struct RunKeys {
    LoadWord input;
    StoreWord store;
    // 0 for integers.
    uint64_t minus_zero;

    SHIM_FN static RunKeys of(const void* keys, Format format, void* unique_keys) {
        const uint64_t minus_zero = format.kind == Kind::Float ? format.top_bit() : 0;
        return {{keys, format.size}, {unique_keys, format.size}, minus_zero};
    }

    __device__ uint64_t load(uint32_t head) const {
        const uint64_t key = input(head);
        return key == minus_zero ? 0 : key;
    }
};

// Computes: the length of each run, from their offsets. Only the device knows how many there are.
// Method: a grid-stride loop.
// Shared memory and barriers: none.
struct WriteRunLengths {
    static constexpr LaunchShape shape = {};
    Segments runs;
    // The last run of each of these ends with it, and not where the next run begins.
    Segments segments;
    StoreWord lengths;

    __device__ void operator()() const {
        const size_t count = runs.true_count();
        size_t segment = 0;
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < count; i += gridDim.x * block_threads) {
            segment = segments.first_ending_after(runs.begin(i), segment);
            lengths(i, lesser(runs.end(i), segments.end(segment)) - runs.begin(i));
        }
    }
};

}  // namespace rocprim_shim
