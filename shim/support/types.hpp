// The element types, and the step from a run-time tag to a template argument.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

#include "failure.hpp"

#define SHIM_FN __host__ __device__ inline

// Bit t is set if type t is built in. The build derives it from ROCPRIM_TYPES.
#ifndef SHIM_TYPES
#define SHIM_TYPES 0xFFF
#endif

namespace rocprim_shim {

template <class To, class From>
SHIM_FN To bits_as(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    __builtin_memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

template <class T>
SHIM_FN constexpr T lesser(T a, T b) {
    return b < a ? b : a;
}
template <class T>
SHIM_FN constexpr T greater(T a, T b) {
    return a < b ? b : a;
}
SHIM_FN constexpr size_t divide_up(size_t n, size_t by) { return n / by + (n % by != 0); }

// The 16-bit floats are storage only. They convert through float, rounding to nearest, ties to even.
struct F16 {
    uint16_t bits;
    F16() = default;
    SHIM_FN explicit F16(float f) : bits(bits_as<uint16_t>(__float2half(f))) {}
    SHIM_FN operator float() const { return __half2float(bits_as<__half>(bits)); }
};
struct BF16 {
    uint16_t bits;
    BF16() = default;
    SHIM_FN explicit BF16(float f) {
        const uint32_t b = bits_as<uint32_t>(f);
        bits = uint16_t(f != f ? b >> 16 | 0x40 : (b + 0x7FFF + (b >> 16 & 1)) >> 16);
    }
    SHIM_FN operator float() const { return bits_as<float>(uint32_t(bits) << 16); }
};

// In the order of rocprim_shim_types.
using Elements = std::tuple<uint8_t, int8_t, uint16_t, int16_t, uint32_t, int32_t, uint64_t, int64_t, F16,
                            BF16, float, double>;
using Type = rocprim_shim_type;
constexpr Type type_count = std::tuple_size_v<Elements>;
using AllTypes = std::make_integer_sequence<Type, type_count>;

template <size_t Size>
using Word = std::tuple_element_t<(Size > 1) + (Size > 2) + (Size > 4),
                                  std::tuple<uint8_t, uint16_t, uint32_t, uint64_t>>;

enum class Kind { Unsigned, Signed, Float };
template <class T>
constexpr Kind kind_of = !std::is_integral_v<T> ? Kind::Float
                         : std::is_signed_v<T>  ? Kind::Signed
                                                : Kind::Unsigned;

SHIM_EITHER_SIDE
template <class F, Type... Tags>
SHIM_FN void with_type(Type type, F&& f, std::integer_sequence<Type, Tags...>) {
    static_cast<void>(((type == Tags && (f(std::tuple_element_t<Tags, Elements>{}), true)) || ...));
}

// Calls `f` with a value of the type that the tag names.
SHIM_EITHER_SIDE
template <class F>
SHIM_FN void with_type(Type type, F&& f) {
    with_type(type, f, AllTypes{});
}

// Calls `f` with a value of the unsigned type of `size` bytes, which is 1, 2, 4 or 8.
SHIM_EITHER_SIDE
template <class F>
SHIM_FN void with_word(size_t size, F&& f) {
    size == 4 ? f(uint32_t{}) : size == 8 ? f(uint64_t{}) : size == 2 ? f(uint16_t{}) : f(uint8_t{});
}

struct Format {
    Kind kind;
    size_t size;
};

template <Type... Tags>
constexpr Format format_of(Type type, std::integer_sequence<Type, Tags...>) {
    constexpr Format formats[] = {
        {kind_of<std::tuple_element_t<Tags, Elements>>, sizeof(std::tuple_element_t<Tags, Elements>)}...};
    return formats[type];
}
constexpr Format format_of(Type type) { return format_of(type, AllTypes{}); }

constexpr bool is_built(Type type) { return SHIM_TYPES >> type & 1; }

// Whether a type of this kind and size is built in.
constexpr bool is_built(Kind kind, size_t size) {
    for (Type type = 0; type < type_count; ++type)
        if (is_built(type) && format_of(type).kind == kind && format_of(type).size == size) return true;
    return false;
}
constexpr bool any_integer_built(size_t size) {
    return is_built(Kind::Unsigned, size) || is_built(Kind::Signed, size);
}
constexpr bool any_built(size_t size) { return any_integer_built(size) || is_built(Kind::Float, size); }

inline void require_built(Type type) {
    require(type < type_count, "unknown element type");
    if (!is_built(type)) throw Failure(ROCPRIM_SHIM_TYPE_NOT_BUILT, "ROCPRIM_TYPES left this type out");
}

inline void require_index_type(Type type) {
    require(type < type_count && format_of(type).kind != Kind::Float, "indices must be integers");
}

}  // namespace rocprim_shim
