// Computes: arithmetic on each element, with a right operand for each element or for each segment.
// Method: a `ForEach`, with the type and the function as run-time data. Integers are computed in 64 bits, and
//   16-bit floats as `float`.
// Shared memory and barriers: none.
#pragma once
#include "device/block/floats.hpp"
#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// Mirrors the C ABI's rocprim_shim_functions. `Divide` and `Exp` are for floats only.
enum class Operation : uint32_t { Add, Subtract, Multiply, Divide, Exp };

struct Apply {
    Operation operation;
    bool is_float;
    FloatType floats;
    LoadWord left;
    LoadWord right;
    StoreWord output;
    // Whether `right` has an element for each segment. Elements outside the segments are copied.
    bool is_by_segment;
    Segments segments;
    // The last segment that this thread saw. The next search starts there.
    size_t segment = 0;

    __device__ void operator()(size_t i) { output(i, result_at(i)); }

    __device__ uint64_t result_at(size_t i) {
        const uint64_t a = left(i);
        if (is_by_segment) {
            segment = segments.first_ending_after(i, segment);
            if (segment == segments.count || i < segments.begin(segment)) return a;
        }
        const uint64_t b = operation == Operation::Exp ? 0 : right(is_by_segment ? segment : i);
        if (!is_float) return on_numbers(a, b);
        const double x = floats.value_of(a);
        const double y = floats.value_of(b);
        return floats.nearest(floats.is<double>() ? on_floats(x, y) : on_floats(float(x), float(y)));
    }

    template <class T>
    __device__ T on_numbers(T a, T b) const {
        if (operation == Operation::Add) return a + b;
        if (operation == Operation::Subtract) return a - b;
        return a * b;
    }

    template <class T>
    __device__ T on_floats(T a, T b) const {
        if (operation == Operation::Exp) return exponential(a);
        if (operation == Operation::Divide) return a / b;
        return on_numbers(a, b);
    }

    __device__ static float exponential(float x) { return expf(x); }
    __device__ static double exponential(double x) { return exp(x); }
};

}  // namespace rocprim_shim
