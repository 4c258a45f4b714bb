// Checks the C ABI's arguments, and turns them into the types that device code takes. Device code cannot
// include the C header, which needs the standard ones.
#pragma once
#include <cstring>

#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "failure.hpp"
#include "rocprim_shim/column.h"
#include "rocprim_shim/segments.h"

namespace rocprim_shim {

static_assert(is_same<Type, rocprim_shim_type> && type_count == ROCPRIM_SHIM_F64 + 1);
static_assert(segment_limit == ROCPRIM_SHIM_SEGMENT_LIMIT);

// A struct that begins with its size. The fields that the caller's release did not have are zeros.
template <class Args>
Args known_fields(const Args& given) {
    Args args = {};
    std::memcpy(&args, &given, lesser(given.struct_size, sizeof args));
    return args;
}

// The type of some keys, with the flag that may be added to it.
struct KeyType {
    Type type;
    bool nans_last;

    static KeyType of(rocprim_shim_type given) {
        return {given & ~Type(ROCPRIM_SHIM_NANS_LAST), (given & ROCPRIM_SHIM_NANS_LAST) != 0};
    }
};

inline Format checked_format(Type type) {
    require(type < type_count, "unknown element type");
    return format_of(type);
}

inline Format checked_index_format(Type type) {
    require(type < type_count && format_of(type).kind != Kind::Float, "indices must be integers");
    return format_of(type);
}

// Read as a word, an index of this type is within `0..len` if it is below this.
inline uint64_t index_limit(Type type, size_t len) {
    const Format format = checked_index_format(type);
    return format.kind == Kind::Signed ? lesser<uint64_t>(len, format.top_bit()) : len;
}

// The given segments of `len` elements; or with none given, the whole as one.
inline Segments checked_segments(const rocprim_shim_segments* given, size_t len) {
    if (!given) return Segments::whole(len);
    require(given->count <= segment_limit, "there are too many segments");
    require(given->extent <= len, "the segments end past the data");
    Segments segments = {given->count,   given->begins,  given->ends,  given->stride,
                         given->longest, given->covered, given->extent};
    if (given->begins && given->covered == ROCPRIM_SHIM_UNKNOWN_LENGTHS) {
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

inline CopyElement copy_element(rocprim_shim_payload payload) {
    return CopyElement::of(payload.input, payload.output, payload.size);
}

}  // namespace rocprim_shim
