// Checks the C ABI's arguments, and turns them into the types that device code takes. Device code cannot
// include the C header, which needs the standard ones.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "failure.hpp"
#include "rocprim_shim/column.h"

namespace rocprim_shim {

static_assert(is_same<Type, rocprim_shim_type> && type_count == ROCPRIM_SHIM_F64 + 1);
static_assert(segment_limit == ROCPRIM_SHIM_SEGMENT_LIMIT);

inline Format checked_format(Type type) {
    require(type < type_count, "unknown element type");
    return format_of(type);
}

inline Format checked_index_format(Type type) {
    require(type < type_count && format_of(type).kind != Kind::Float, "indices must be integers");
    return format_of(type);
}

// The given segments of `len` elements; or with none given, the whole as one.
inline Segments checked_segments(const rocprim_shim_segments* given, size_t len) {
    if (!given) return Segments::whole(len);
    require(given->count <= segment_limit, "there are too many segments");
    require(given->extent <= len, "the segments end past the data");
    return {given->count,   given->begins,  given->ends,  given->stride,
            given->longest, given->covered, given->extent};
}

inline LoadInteger load_integers(rocprim_shim_numbers integers) {
    return LoadInteger::of(integers.data, checked_index_format(integers.type));
}

inline StoreWord store_integers(rocprim_shim_results results) {
    return {results.data, checked_index_format(results.type).size};
}

inline CopyElement copy_element(rocprim_shim_payload payload) {
    return CopyElement::of(payload.input, payload.output, payload.size);
}

}  // namespace rocprim_shim
