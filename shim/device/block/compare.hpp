// The test, for `FillBitmap`, that compares each element with a scalar.
#pragma once
#include "device/core/key_order.hpp"

namespace rocprim_shim {

// The C ABI's rocprim_shim_outcomes.
enum Outcome : uint32_t { outcome_less = 1, outcome_equal = 2, outcome_greater = 4, outcome_unordered = 8 };

template <class W>
struct CompareWithScalar {
    using Code = CodeOf<W>;
    const W* data;
    KeyOrder<Code> order;
    // A mask of the `Outcome`s that pass the test.
    uint32_t passing;
    Code scalar;

    __device__ Code load(size_t i, bool /*is_first*/) const { return data[i]; }

    __device__ bool passes(Code element, bool /*is_first*/) const {
        const Code rank = order.rank(element);
        const Code scalar_rank = order.rank(scalar);
        uint32_t outcome = outcome_equal;
        if (rank < scalar_rank) outcome = outcome_less;
        if (rank > scalar_rank) outcome = outcome_greater;
        if (order.is_nan(element) || order.is_nan(scalar)) outcome = outcome_unordered;
        return (outcome & passing) != 0;
    }
};

}  // namespace rocprim_shim
