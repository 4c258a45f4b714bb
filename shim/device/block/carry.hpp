// The running total that a scan or a reduction carries over a long stretch of elements.
//
// A sum of floats rounds at each step, so a `float` total would drift over thousands of steps. A `float` sum
// is therefore carried as a `double`. Any other fold carries its own accumulator.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// Converts a fold's accumulators to carries and back, and applies the fold's operator to carries.
template <class Fold>
struct Carries {
    using Accumulator = typename Fold::Accumulator;
    static constexpr bool is_double = Fold::has_float_sum && sizeof(Accumulator) == sizeof(float);
    using Carry = Conditional<is_double, double, Accumulator>;
    const Fold& fold;

    __device__ static Carry of(const Accumulator& value) {
        if constexpr (is_double)
            return bit_cast<float>(value);
        else
            return value;
    }

    __device__ static Accumulator rounded(const Carry& carry) {
        if constexpr (is_double)
            return bit_cast<Accumulator>(float(carry));
        else
            return carry;
    }

    __device__ Carry operator()(const Carry& earlier, const Carry& later) const {
        if constexpr (is_double)
            return earlier + later;
        else
            return fold(earlier, later);
    }
};

}  // namespace rocprim_shim
