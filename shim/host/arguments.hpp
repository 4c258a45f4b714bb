// Checks the C ABI's arguments, and turns them into the types that device code takes. Device code cannot
// include the C header, because that header needs the standard headers.
#pragma once

#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "failure.hpp"
#include "rocprim_shim/common.h"

namespace rocprim_shim {

static_assert(is_same<Type, rocprim_shim_type> && type_count == ROCPRIM_SHIM_F64 + 1);
static_assert(segment_limit == ROCPRIM_SHIM_SEGMENT_LIMIT);

inline Format checked_format(Type type) {
    require(type < type_count, "unknown element type");
    return format_of(type);
}

// An array of numbers.
struct Numbers {
    const void* data;
    size_t len;
    Format format;

    static Numbers checked(rocprim_shim_numbers given) {
        return {given.data, given.len, checked_format(given.type)};
    }
};

inline Format checked_index_format(Type type) {
    require(type < type_count && format_of(type).kind != Kind::Float, "indices must be integers");
    return format_of(type);
}

// The bound for checking indices of this type. An index is within `0..len` exactly when its zero-extended
// bits are below the bound, so the same comparison also rejects a negative index.
inline uint64_t index_limit(Type type, size_t len) {
    const Format format = checked_index_format(type);
    return format.kind == Kind::Signed ? lesser<uint64_t>(len, format.top_bit()) : len;
}

// Checks the segments of an array of `len` elements. If `given` is null, the whole array is one segment.
inline Segments checked_segments(const rocprim_shim_segments* given, size_t len) {
    if (!given) return Segments::whole(len);
    require(given->count <= segment_limit, "there are too many segments");
    require(given->extent <= len, "the segments end past the data");
    Segments segments = {given->count,   given->begins,  given->ends,  given->stride,
                         given->longest, given->covered, given->extent};
    if (given->begins && given->has_unknown_lengths) {
        require(given->extent <= segment_limit, "the segments' capacity is past the limit");
        segments.covered = given->count == 0 ? 0 : given->extent;
        segments.has_unknown_lengths = true;
    }
    return segments;
}

inline LoadInteger load_integers(rocprim_shim_numbers integers) {
    return LoadInteger::of(integers.data, checked_index_format(integers.type));
}

inline StoreWord store_integers(rocprim_shim_results results) {
    return {results.data, checked_index_format(results.type).size};
}

// The functor that copies an element of the payload's input to its output. It copies in words of `word_size`
// bytes, which is the widest word that divides the element's size and both addresses.
inline CopyElement copy_element(rocprim_shim_payload payload) {
    return CopyElement::of(payload.input, payload.output, payload.size);
}

}  // namespace rocprim_shim
