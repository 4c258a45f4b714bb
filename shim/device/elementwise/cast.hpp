// Computes: each element as another type, as Rust's `as` converts it.
// Method: `Map`, with both types as run-time data. Floats go through a double, and are rounded once.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/elementwise/floats.hpp"

namespace rocprim_shim {

struct StoreCast {
    Format from;
    Format to;
    FloatType from_float;
    FloatType to_float;
    StoreWord store;

    __device__ void operator()(size_t i, uint64_t bits) const { store(i, convert(bits)); }

    __device__ uint64_t convert(uint64_t bits) const {
        double value;
        if (from.kind == Kind::Float) {
            value = from_float.value_of(bits);
        } else {
            const uint64_t sign_bit = from.kind == Kind::Signed ? from.top_bit() : 0;
            const uint64_t integer = extend_sign(bits, sign_bit);
            if (to.kind != Kind::Float) return integer;
            value = to_double(integer, (bits & sign_bit) != 0);
        }
        return to.kind == Kind::Float ? to_float.nearest(value) : saturate(value);
    }

    // An integer too long for a double is rounded to odd, if it will be rounded again to a narrower float.
    __device__ double to_double(uint64_t integer, bool is_negative) const {
        const uint64_t magnitude = is_negative ? -integer : integer;
        const double rounded =
            to.size < sizeof(double) ? integer_rounded_to_odd(magnitude) : double(magnitude);
        return is_negative ? -rounded : rounded;
    }

    // Rounds towards zero, and clamps to the integer type. A NaN gives 0.
    __device__ uint64_t saturate(double value) const {
        const unsigned value_bits = to.kind == Kind::Signed ? to.bits() - 1 : to.bits();
        const uint64_t highest = all_ones<uint64_t> >> (64 - value_bits);
        // highest + 1, which may not fit the integer.
        const double beyond = double(highest / 2 + 1) * 2;
        if (value >= beyond) return highest;
        if (value >= 0) return uint64_t(value);
        if (value != value || to.kind == Kind::Unsigned) return 0;
        const uint64_t lowest = ~highest;
        return value <= -beyond ? lowest : -uint64_t(-value);
    }
};

// For `ForEach`: converts each element's index. It has no loads for `Map` to overlap.
struct CastIndex {
    StoreCast store;

    __device__ void operator()(size_t i) const { store(i, i); }
};

}  // namespace rocprim_shim
