// Turns the bits of a key of any type into an unsigned code of the same width that orders as the key does.
// The type is run-time data, so that one kernel serves every key type of a width, in both directions.
#pragma once
#include "types.hpp"

namespace rocprim_shim {

// `Code` is an unsigned type at least as wide as the key.
template <class Code>
struct Order {
    Code all;        // every bit of the key
    Code flip;       // inverted in every key
    Code sign;       // floats: the sign bit; integers: 0
    Code magnitude;  // floats: the other bits, inverted in negative keys; integers: 0
    Code infinity;   // floats: the magnitude of infinity

    static Order of(Type type, bool descending) {
        const Format format = format_of(type);
        const uint64_t top = uint64_t(1) << (8 * format.size - 1), all = top | (top - 1);
        const Code flip = Code((format.kind == Kind::Unsigned ? 0 : top) ^ (descending ? all : 0));
        if (format.kind != Kind::Float) return {Code(all), flip, 0, 0, 0};
        const int fraction = type == ROCPRIM_SHIM_F16    ? 10
                             : type == ROCPRIM_SHIM_BF16 ? 7
                             : type == ROCPRIM_SHIM_F32  ? 23
                                                         : 52;
        return {Code(all), flip, Code(top), Code(top - 1), Code((top - 1) >> fraction << fraction)};
    }

    // One to one: -0 comes just before +0.
    SHIM_FN Code encode(Code bits) const { return bits ^ (bits & sign ? magnitude : 0) ^ flip; }
    SHIM_FN Code decode(Code code) const {
        const Code bits = code ^ flip;
        return bits ^ (bits & sign ? magnitude : 0);
    }
    // The order of a sort, in which the zeros are equal.
    SHIM_FN Code rank(Code bits) const { return encode(bits == sign ? 0 : bits); }

    SHIM_FN bool is_nan(Code bits) const { return (bits & magnitude) > infinity; }
    SHIM_FN Code canonical_nan() const { return infinity | infinity >> 1; }
};

}  // namespace rocprim_shim
