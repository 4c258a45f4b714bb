// Segments as kernels see them.
#pragma once
#include "device/core/search.hpp"

namespace rocprim_shim {

// The most segments in a call, and the largest offset. An offset with a few tiles added still fits an `int`.
constexpr size_t segment_limit = (size_t(1) << 31) - (size_t(1) << 16);

// Ordered, disjoint ranges of an array. They are rows of one length, or have offsets in device memory.
struct Segments {
    size_t count;
    // Null for rows.
    const uint32_t* begins;
    const uint32_t* ends;
    // For rows, the distance from the start of one to the start of the next.
    size_t stride;
    // The length of the longest segment.
    size_t longest;
    // The sum of the lengths.
    size_t covered;
    // The end of the last segment.
    size_t extent;
    // If not null, the true count, on the device. `count` is then only a bound on it.
    const uint64_t* device_count = nullptr;
    // If so, they lie end to end from 0, and the three lengths above are only bounds. After the offsets of
    // the last come those of an empty segment at `extent`, for a search that passes the last to find.
    bool has_unknown_lengths = false;

    SHIM_FN static Segments rows(size_t count, size_t len, size_t stride) {
        const size_t extent = count == 0 ? 0 : (count - 1) * stride + len;
        return {count, nullptr, nullptr, stride, len, count * len, extent};
    }

    SHIM_FN static Segments whole(size_t len) { return rows(1, len, len); }

    // Segments that a kernel makes within `len` elements. The host knows only that bound on their lengths.
    SHIM_FN static Segments made_on_device(size_t count, const uint32_t* begins, const uint32_t* ends,
                                           size_t len) {
        return {count, begins, ends, 0, len, len, len};
    }

    // There must be a segment.
    SHIM_FN size_t mean_len() const { return covered / count; }
    SHIM_FN bool are_rows() const { return begins == nullptr; }
    // `len` is that of the array.
    SHIM_FN bool has_gaps(size_t len) const { return covered != len || has_unknown_lengths; }
    // Whether they have no gaps, but for one after unknown lengths.
    SHIM_FN bool may_cover(size_t len) const { return covered == len; }
    SHIM_FN bool is_whole(size_t len) const { return count == 1 && !has_gaps(len) && !device_count; }

    __device__ size_t true_count() const { return device_count ? size_t(*device_count) : count; }
    SHIM_FN size_t begin(size_t segment) const { return begins ? begins[segment] : segment * stride; }
    SHIM_FN size_t end(size_t segment) const { return ends ? ends[segment] : segment * stride + longest; }
    SHIM_FN size_t length(size_t segment) const { return end(segment) - begin(segment); }

    // The segment that holds `element`, or the next one if it lies in a gap, or else `true_count()`. The
    // search gallops forwards from the segment `from`.
    __device__ size_t first_ending_after(size_t element, size_t from) const {
        return gallop(from, true_count(), [&](size_t segment) { return end(segment) <= element; });
    }
};

}  // namespace rocprim_shim
