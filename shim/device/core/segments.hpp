// Segments as kernels see them.
#pragma once
#include "device/core/search.hpp"

namespace rocprim_shim {

// The most segments in a call, and the largest offset. An offset with a few tiles added still fits an `int`.
constexpr size_t segment_limit = (size_t(1) << 31) - (size_t(1) << 16);

// Ordered, disjoint ranges of an array. The segments are either rows, which have one length and one stride,
// or are given by offsets in device memory. An element that is in no segment is in a gap.
struct Segments {
    size_t count;
    // The offsets at which the segments begin and end. Both are null for rows.
    const uint32_t* begins;
    const uint32_t* ends;
    // For rows, the distance from the start of one row to the start of the next.
    size_t stride;
    // The length of the longest segment.
    size_t longest;
    // The sum of the lengths.
    size_t covered;
    // The end of the last segment.
    size_t extent;
    // If not null, the true number of segments, in device memory. `count` is then only an upper bound.
    const uint64_t* device_count = nullptr;
    // Whether only the device knows the lengths. The segments then lie end to end from 0, and `longest`,
    // `covered` and `extent` are only upper bounds. The offsets end with a sentinel: an empty segment at
    // `extent`, which a search finds when it passes the last real segment.
    bool has_unknown_lengths = false;

    SHIM_FN static Segments rows(size_t count, size_t len, size_t stride) {
        const size_t extent = count == 0 ? 0 : (count - 1) * stride + len;
        return {count, nullptr, nullptr, stride, len, count * len, extent};
    }

    SHIM_FN static Segments whole(size_t len) { return rows(1, len, len); }

    // Segments whose offsets a kernel writes, within `len` elements. The host knows only that `len` bounds
    // their lengths.
    SHIM_FN static Segments made_on_device(size_t count, const uint32_t* begins, const uint32_t* ends,
                                           size_t len) {
        return {count, begins, ends, 0, len, len, len};
    }

    // `count` must not be 0.
    SHIM_FN size_t mean_len() const { return covered / count; }
    SHIM_FN bool are_rows() const { return begins == nullptr; }
    // Whether an array of `len` elements may have an element that is in no segment.
    SHIM_FN bool has_gaps(size_t len) const { return covered != len || has_unknown_lengths; }
    // Whether the segments cover an array of `len` elements. Segments with unknown lengths count as covering
    // the array, although a gap may follow the last segment.
    SHIM_FN bool may_cover(size_t len) const { return covered == len; }
    SHIM_FN bool is_whole(size_t len) const { return count == 1 && !has_gaps(len) && !device_count; }

    __device__ size_t true_count() const { return device_count ? size_t(*device_count) : count; }
    SHIM_FN size_t begin(size_t segment) const { return begins ? begins[segment] : segment * stride; }
    SHIM_FN size_t end(size_t segment) const { return ends ? ends[segment] : segment * stride + longest; }
    SHIM_FN size_t length(size_t segment) const { return end(segment) - begin(segment); }

    // The segment that holds `element`. For an element in a gap, returns the next segment, or `true_count()`
    // if there is none. The search gallops forwards from the segment `from`.
    __device__ size_t first_ending_after(size_t element, size_t from) const {
        return gallop(from, true_count(), [&](size_t segment) { return end(segment) <= element; });
    }

    // Like `first_ending_after`, but finds a row by a division. That is quicker where a thread's elements are
    // many rows apart, and takes more code.
    __device__ size_t seek(size_t element, size_t from) const {
        if (!are_rows()) return first_ending_after(element, from);
        if (element < end(from)) return from;
        return element >= extent || stride == 0 ? count : (element - longest) / stride + 1;
    }
};

}  // namespace rocprim_shim
