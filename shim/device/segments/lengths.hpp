// Device code that makes segments from untrusted lengths, and that reads the segments' begins and
// lengths back.
#pragma once
#include "device/block/fold.hpp"
#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// A fold, as block/fold.hpp defines one, whose inclusive scan of the lengths writes the offsets. Its sums
// saturate at `capacity + 1`.
struct LengthsFold : CommutativeFold {
    using Accumulator = uint32_t;
    // The lengths are read as unsigned, so a negative length exceeds the capacity.
    LoadWord lengths;
    size_t count;
    uint32_t capacity;
    // `begins[0]` must be 0 already.
    uint32_t* begins;
    uint32_t* ends;
    uint32_t* has_overflowed;

    SHIM_FN uint32_t identity() const { return 0; }
    SHIM_FN uint32_t operator()(uint32_t a, uint32_t b) const { return lesser(a + b, capacity + 1); }

    template <class Function>
    __device__ void with_load(Function function) const {
        function([&](size_t i) { return uint32_t(lesser<uint64_t>(lengths(i), capacity + 1)); });
    }

    template <class Function>
    __device__ void with_store(Function function) const {
        function([&](size_t i, uint32_t sum) {
            const uint32_t end = lesser(sum, capacity);
            ends[i] = end;
            if (i + 1 < count)
                begins[i + 1] = end;
            else
                *has_overflowed = sum > capacity;
        });
    }
};

// A body for `ForEach` that writes one segment's begin and length. A null output is skipped.
struct DescribeSegment {
    Segments segments;
    StoreWord begins;
    StoreWord lengths;

    __device__ void operator()(size_t segment) const {
        if (begins.data) begins(segment, segments.begin(segment));
        if (lengths.data) lengths(segment, segments.length(segment));
    }
};

}  // namespace rocprim_shim
