// A "fold" tells the scan and reduction kernels what to compute. A fold is any struct with
// - `Accumulator`, the type in which the fold computes, made of whole 32-bit words;
// - `operator()(a, b)`, which is associative, and its `identity()`;
// - the constants of `CommutativeFold`;
// - `with_load(f)`, which calls `f(load)`, where `load(i)` gives the accumulator of input element i;
// - for scans, `with_store(f)`, which calls `f(store)`, where `store(i, value)` writes output element i;
// - for reductions, `write_result(segment, segment_begin, value)`.
#pragma once

#include "device/block/tuning.hpp"
#include "device/core/access.hpp"

namespace rocprim_shim {

// The constants that the kernels need from a fold. These values suit most of the built-in folds.
struct CommutativeFold {
    static constexpr bool commutes = true;
    // Whether the accumulator is a sum of floats, or holds one.
    static constexpr bool has_float_sum = false;
    // The number of loads that each thread of a reduction has in flight. It must be a power of two.
    static constexpr unsigned loads = tuning::fold_loads;
};

// The running sum of 32-bit counts, in place. The sum wraps.
struct CountsFold : CommutativeFold {
    using Accumulator = uint32_t;

    uint32_t* counts;

    SHIM_FN uint32_t identity() const { return 0; }
    SHIM_FN uint32_t operator()(uint32_t a, uint32_t b) const { return a + b; }

    template <class Function>
    __device__ void with_load(Function function) const {
        function(LoadFrom<uint32_t>{counts});
    }

    template <class Function>
    __device__ void with_store(Function function) const {
        function(StoreTo<uint32_t>{counts});
    }
};

}  // namespace rocprim_shim
