// Segments from untrusted lengths, and the lengths of segments.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "device/fold/folds.hpp"

namespace rocprim_shim {

// A fold of fold/folds.hpp, whose inclusive scan writes the offsets. Its sums stop just past the capacity.
struct LengthsFold : CommutativeFold {
    using Accumulator = uint32_t;
    // Read as unsigned, a negative one is past the capacity.
    LoadWord lengths;
    size_t count;
    uint32_t capacity;
    // The first is 0 already.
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

// For `ForEach` segment. An output is absent if it is null.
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
