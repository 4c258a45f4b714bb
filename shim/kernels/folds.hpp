// What a scan or a reduction computes. A fold has a commutative operator on an accumulator, its identity, a
// way to read the input and a way to write the output. Element types are run-time data, so that there is one
// kernel for each accumulator and operator.
#pragma once
#include "map.hpp"
#include "rocprim_shim/fold.h"
#include "support/order.hpp"

namespace rocprim_shim::kernels {

template <class T>
using AccumulatorOf = std::conditional_t<std::is_integral_v<T>, Word<(sizeof(T) > 4 ? 8 : 4)>,
                                         std::conditional_t<(sizeof(T) > 4), double, float>>;

// Sums and products. Unsigned accumulators wrap, and give the right low bits for signed types too.
template <class A, bool Multiply>
struct Arithmetic {
    using Accumulator = A;
    rocprim_shim_fold_args args;

    template <class T>
    static constexpr bool holds = std::is_integral_v<A> ? std::is_integral_v<T> && sizeof(T) <= sizeof(A)
                                                        : sizeof(T) < sizeof(A) || std::is_same_v<T, A>;

    // The float that changes no other is -0: adding +0 would turn -0 into +0.
    SHIM_FN A identity() const { return Multiply ? A(1) : A(-A(0)); }
    // What a reduction starts from, and so what nothing reduces to.
    SHIM_FN A empty() const { return A(Multiply); }
    SHIM_FN A operator()(A a, A b) const { return Multiply ? a * b : a + b; }

    // Calls `f` with a function from an index to that element's accumulator. So the branch on the type is
    // outside of f's loops.
    template <class F>
    __device__ void read(F f) const {
        with_type(args.input_type, [&](auto element) {
            using T = decltype(element);
            if constexpr (holds<T>) f([&](size_t i) { return A(static_cast<const T*>(args.input)[i]); });
        });
    }

    // Calls `f` with a function that stores an accumulator at an index.
    template <class F>
    __device__ void write(F f) const {
        with_type(args.output_type, [&](auto element) {
            using T = decltype(element);
            if constexpr (std::is_same_v<AccumulatorOf<T>, A>)
                f([&](size_t i, A value) { static_cast<T*>(args.output)[i] = T(value); });
        });
    }

    __device__ void write_result(size_t segment, size_t, A value) const {
        write([&](auto store) { store(segment, (*this)(empty(), value)); });
    }

    A from_host(const void* output_value) const {
        A value{};
        with_type(args.output_type, [&](auto element) {
            std::memcpy(&element, output_value, sizeof element);
            if constexpr (holds<decltype(element)>) value = A(element);
        });
        return value;
    }
};

// Codes in which the winner of a min or a max is the greatest. Every NaN has the greatest code of all.
template <class Code>
struct WinnerCodes {
    Order<Code> order;

    static WinnerCodes of(const rocprim_shim_fold_args& args) {
        return {Order<Code>::of(args.input_type, args.op == ROCPRIM_SHIM_OP_MIN)};
    }
    SHIM_FN Code encode(Code bits) const { return order.is_nan(bits) ? order.all : order.encode(bits); }
    SHIM_FN Code rank(Code bits) const { return order.is_nan(bits) ? order.all : order.rank(bits); }
    SHIM_FN Code decode(Code code) const {
        const Code bits = order.decode(code);
        return order.is_nan(bits) ? order.canonical_nan() : bits;
    }
    // The code of the infinity, or the integer, that never wins.
    SHIM_FN Code identity() const { return order.magnitude ^ order.infinity; }
};

// The bits of the input, as `Code`, which is the element's word or for narrow elements 32 bits.
template <class Code, class F>
__device__ void read_bits(const void* input, size_t size, F f) {
    with_word(size, [&](auto word) {
        using W = decltype(word);
        if constexpr (std::is_same_v<AccumulatorOf<W>, Code>)
            f([&](size_t i) { return Code(static_cast<const W*>(input)[i]); });
    });
}

template <class Code>
struct Extremum {
    using Accumulator = Code;
    rocprim_shim_fold_args args;
    WinnerCodes<Code> codes;
    size_t size;

    static Extremum of(const rocprim_shim_fold_args& args) {
        return {args, WinnerCodes<Code>::of(args), format_of(args.input_type).size};
    }

    SHIM_FN Code identity() const { return codes.identity(); }
    SHIM_FN Code operator()(Code a, Code b) const { return greater(a, b); }

    template <class F>
    __device__ void read(F f) const {
        read_bits<Code>(args.input, size,
                        [&](auto bits) { f([&](size_t i) { return codes.encode(bits(i)); }); });
    }
    template <class F>
    __device__ void write(F f) const {
        f([&](size_t i, Code code) { write_result(i, 0, code); });
    }
    __device__ void write_result(size_t segment, size_t, Code code) const {
        StoreLow{args.output, size}(segment, codes.decode(code));
    }

    Code from_host(const void* output_value) const {
        Code bits = 0;
        with_word(size, [&](auto word) {
            std::memcpy(&word, output_value, sizeof word);
            bits = Code(word);
        });
        return codes.encode(bits);
    }
};

// The position of the first winner. The zeros tie here, as they do in a sort.
template <class Code>
struct FirstWinner {
    struct Accumulator {
        Code code;
        // Two words, so that a 32-bit code leaves no padding to shuffle.
        uint32_t low, high;
        SHIM_FN size_t at() const { return size_t(high) << 32 | low; }
    };
    Extremum<Code> extremum;
    StoreLow indices;

    SHIM_FN Accumulator identity() const { return {0, ~0u, ~0u}; }
    SHIM_FN Accumulator operator()(Accumulator a, Accumulator b) const {
        const bool later = b.code > a.code || (b.code == a.code && b.at() < a.at());
        return {later ? b.code : a.code, later ? b.low : a.low, later ? b.high : a.high};
    }

    template <class F>
    __device__ void read(F f) const {
        read_bits<Code>(extremum.args.input, extremum.size, [&](auto bits) {
            f([&](size_t i) {
                return Accumulator{extremum.codes.rank(bits(i)), uint32_t(i), uint32_t(i >> 32)};
            });
        });
    }

    __device__ void write_result(size_t segment, size_t begin, Accumulator winner) const {
        const bool none = winner.at() == identity().at();
        Code element = extremum.codes.decode(extremum.identity());
        if (!none)
            read_bits<Code>(extremum.args.input, extremum.size,
                            [&](auto bits) { element = bits(winner.at()); });
        StoreLow{extremum.args.output, extremum.size}(segment, element);
        indices(segment, none ? winner.at() : winner.at() - begin);
    }
};

}  // namespace rocprim_shim::kernels
