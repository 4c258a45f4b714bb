// Computes: each element as the type `To`, as Rust's `as` converts it.
// Method: `Map`. The input's type is run-time data. An element is first widened, with no loss, to a double or
//   to a 64-bit integer.
// Shared memory and barriers: none.
#pragma once

#include "device/block/cast.hpp"
#include "device/core/access.hpp"

namespace rocprim_shim {

// Loads word i of the input. If the input's pointer is null, it returns i itself.
struct LoadWordOrIndex {
    LoadWord words;

    __device__ uint64_t operator()(size_t i) const { return words.data ? words(i) : i; }
};

template <class To>
struct StoreCast {
    Format from;
    FloatType from_float;
    To* output;

    __device__ void operator()(size_t i, uint64_t bits) const { output[i] = convert(bits); }

    __device__ To convert(uint64_t bits) const {
        if (from.kind == Kind::Unsigned) return op::cast<To>(bits);
        if (from.kind == Kind::Signed) return op::cast<To>(int64_t(extend_sign(bits, from.top_bit())));
        const double value = from_float.value_of(bits);
        if constexpr (is_integer<To>)
            return op::cast<To>(value);
        else
            return with_canonical_nan(op::cast<To>(value), value != value);
    }
};

}  // namespace rocprim_shim
