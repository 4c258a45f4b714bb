// Which element types this build holds kernels for.
#pragma once
#include "device/core/elements.hpp"
#include "failure.hpp"

// Bit t is set if type t is built in. The build derives it from ROCPRIM_TYPES.
#ifndef SHIM_TYPES
#define SHIM_TYPES 0xFFF
#endif

namespace rocprim_shim {

constexpr bool is_built(Type type) { return has_bit(SHIM_TYPES, type); }

// Whether a type of this kind and size is built in.
constexpr bool is_built(Kind kind, size_t size) {
    for (Type type = 0; type < type_count; ++type) {
        const Format format = format_of(type);
        if (is_built(type) && format.kind == kind && format.size == size) return true;
    }
    return false;
}

template <class T>
constexpr bool is_built() {
    return is_built(format_of<T>().kind, sizeof(T));
}

constexpr bool any_integer_built(size_t size) {
    return is_built(Kind::Unsigned, size) || is_built(Kind::Signed, size);
}

constexpr bool any_built(size_t size) { return any_integer_built(size) || is_built(Kind::Float, size); }

inline void require_built(Type type) {
    require(type < type_count, "unknown element type");
    if (!is_built(type)) throw Failure(ROCPRIM_SHIM_TYPE_NOT_BUILT, "ROCPRIM_TYPES left this type out");
}

// Calls `function` with a dummy value of the code type (`CodeOf`) for keys of `size` bytes, and returns its
// result. The keys' type must be built in.
template <class Function>
auto with_key_code(size_t size, Function function) {
    if constexpr (any_built(8)) {
        if (size == 8) return function(uint64_t{});
    }
    return function(uint32_t{});
}

}  // namespace rocprim_shim
