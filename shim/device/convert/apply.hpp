// Computes: arithmetic on each element, with a right operand for each element or for each segment.
// Method: a `ForEach` over the 16-byte vectors of the output. The operation is run-time data. 16-bit
//   floats are computed as `float`.
// Shared memory and barriers: none.
#pragma once
#include "device/block/cast.hpp"
#include "device/block/segment_words.hpp"

namespace rocprim_shim {

// Mirrors the C ABI's rocprim_shim_functions. `Divide` and `Exp` are for floats only.
enum class Operation : uint32_t { Add, Subtract, Multiply, Divide, Exp };

// `T` is a float type, or the unsigned word of an integer type.
template <class T>
struct Apply {
    using W = Word<sizeof(T)>;
    static constexpr unsigned width = Vector<W>::width;
    Operation operation;
    const W* left;
    W* output;
    size_t len;
    // Whether `right` has a word for each segment, and not for each element. Elements outside the segments
    // are then copied.
    bool is_by_segment;
    SegmentWords<W> right;

    __device__ void operator()(size_t vector) {
        const size_t first = vector * width;
        const auto count = unsigned(lesser<size_t>(len - first, width));
        const Vector<W> a = load(left + first, count);
        Vector<W> b = {};
        // Bit j is set if element j of the vector is copied, and not computed.
        uint32_t copied = 0;
        if (is_by_segment)
            copied = uint32_t(low_bits(count)) ^ right.load(first, count, b);
        else if (operation != Operation::Exp)
            b = load(right.words + first, count);

        Vector<W> results = {};
        with_operation([&](auto function) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j)
                results.invert(j, bits_of(function(value_of(a[j]), value_of(b[j]))));
        });
#pragma unroll 1
        for (; copied != 0; copied &= copied - 1) {
            const unsigned j = __ffs(copied) - 1;
            results.invert(j, results[j] ^ a[j]);
        }
        results.store_masked(output + first, uint32_t(low_bits(count)));
    }

    template <class Function>
    __device__ void with_operation(Function function) const {
        if (operation == Operation::Add) function([](auto a, auto b) { return a + b; });
        if (operation == Operation::Subtract) function([](auto a, auto b) { return a - b; });
        if (operation == Operation::Multiply) function([](auto a, auto b) { return a * b; });
        if constexpr (!is_integer<T>) {
            if (operation == Operation::Divide) function([](auto a, auto b) { return a / b; });
            if (operation == Operation::Exp) function([](auto a, auto) { return exponential(a); });
        }
    }

    __device__ static float exponential(float x) { return expf(x); }
    __device__ static double exponential(double x) { return exp(x); }

    __device__ static auto value_of(W bits) { return op::widen(op::from_bits<T>(bits)); }

    template <class Wide>
    __device__ static W bits_of(Wide value) {
        if constexpr (is_integer<T>)
            return op::narrow<T>(value);
        else
            return bit_cast<W>(with_canonical_nan(op::narrow<T>(value), value != value));
    }

    __device__ static Vector<W> load(const W* elements, unsigned count) {
        Vector<W> loaded = {};
        if (count == width && Vector<W>::is_aligned(elements)) {
            const Vector<W> whole = *reinterpret_cast<const Vector<W>*>(elements);
            loaded = {whole.low, whole.high};
        } else {
#pragma unroll
            for (unsigned j = 0; j < width; ++j) loaded.invert(j, elements[lesser(j, count - 1)]);
        }
        return loaded;
    }
};

}  // namespace rocprim_shim
