// Segments as kernels see them.
#pragma once
#include "types.hpp"

namespace rocprim_shim {

constexpr size_t segment_limit = ROCPRIM_SHIM_SEGMENT_LIMIT;

struct Segments : rocprim_shim_segments {
    // If not null, the true count, on the device; `count` is then only a bound on it.
    const uint64_t* counted = nullptr;

    static Segments rows(size_t count, size_t len, size_t stride) {
        return {{count, nullptr, nullptr, stride, len, count * len, count ? (count - 1) * stride + len : 0}};
    }

    // The given segments of `len` elements, or with none given, the whole as one.
    static Segments of(const rocprim_shim_segments* given, size_t len) {
        if (!given) return rows(1, len, len);
        require(given->count <= segment_limit, "there are too many segments");
        require(given->extent <= len, "the segments end past the data");
        return {*given};
    }

    bool has_gaps(size_t len) const { return covered != len; }
    bool is_whole(size_t len) const { return count == 1 && covered == len && !counted; }

    __device__ size_t size() const { return counted ? size_t(*counted) : count; }
    SHIM_FN size_t begin(size_t segment) const { return begins ? begins[segment] : segment * stride; }
    SHIM_FN size_t end(size_t segment) const { return ends ? ends[segment] : segment * stride + longest; }

    // The first segment, from `from` on, whose end is at least `position`; or `size()`. The search takes time
    // in the logarithm of the distance covered, so a thread can walk forwards with it.
    __device__ size_t first_reaching(size_t position, size_t from = 0) const {
        const size_t all = size();
        size_t low = from, high = from;
        for (size_t step = 1; high < all && end(high) < position; step *= 2) low = high + 1, high += step;
        for (high = lesser(high, all); low < high;) {
            const size_t middle = (low + high) / 2;
            if (end(middle) < position)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }
};

// For the vendors' segmented calls: the begin or the end of each segment.
struct SegmentBound {
    const uint32_t* offsets;
    uint32_t stride, add;
    SHIM_FN int operator()(ptrdiff_t i) const {
        return int(offsets ? offsets[i] : uint32_t(i) * stride + add);
    }
};

}  // namespace rocprim_shim
