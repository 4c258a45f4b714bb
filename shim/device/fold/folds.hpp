// The built-in folds: sums, products, minima, maxima and their arg forms. block/fold.hpp says what a fold is.
//
// Element types are run-time data, so that there is one kernel for each accumulator and operator. The `with_`
// functions branch on the type once, outside the loops of the function that they are given.
#pragma once
#include "device/block/floats.hpp"
#include "device/block/fold.hpp"
#include "device/core/access.hpp"

namespace rocprim_shim {

template <class T>
using AccumulatorOf = Conditional<is_integer<T>, CodeOf<T>, Conditional<(sizeof(T) > 4), double, float>>;

// Converts an accumulator to an output element. A NaN gets its canonical bits.
template <class T, class Accumulator>
SHIM_FN T element_of(Accumulator total) {
    if constexpr (is_integer<T>)
        return T(total);
    else
        return with_canonical_nan(T(total), total != total);
}

// Whether elements of type `T` can be the input of a sum or a product in `A`. No code is generated for the
// other types.
template <class T, class A>
inline constexpr bool accumulates_in =
    is_integer<A> ? is_integer<T> && sizeof(T) <= sizeof(A) : sizeof(T) < sizeof(A) || is_same<T, A>;

// Sums, and products of integers. Unsigned accumulators wrap, and so they give the right low bits for signed
// types as well as for unsigned types.
template <class A, bool Multiply>
struct ArithmeticFold : CommutativeFold {
    static_assert(is_integer<A> || !Multiply);
    using Accumulator = A;
    static constexpr bool has_float_sum = !is_integer<A>;
    const void* input;
    void* output;
    Type input_type;
    Type output_type;

    // The identity of a float sum is -0, since adding +0 would turn -0 into +0.
    SHIM_FN A identity() const { return Multiply ? A(1) : A(-A(0)); }
    // What a reduction starts from, and so what an empty segment gives.
    SHIM_FN A empty() const { return Multiply ? A(1) : A(0); }
    SHIM_FN A operator()(A a, A b) const { return Multiply ? a * b : a + b; }

    template <class Function>
    __device__ void with_load(Function function) const {
        with_type(input_type, [&](auto element) {
            using T = decltype(element);
            if constexpr (accumulates_in<T, A>)
                function([&](size_t i) { return A(static_cast<const T*>(input)[i]); });
        });
    }

    template <class Function>
    __device__ void with_store(Function function) const {
        with_type(output_type, [&](auto element) {
            using T = decltype(element);
            if constexpr (is_same<AccumulatorOf<T>, A>)
                function([&](size_t i, A value) { static_cast<T*>(output)[i] = element_of<T>(value); });
        });
    }

    __device__ void write_result(size_t segment, size_t /*segment_begin*/, A value) const {
        const A result = (*this)(empty(), value);
        with_store([&](auto store) { store(segment, result); });
    }
};

// Products of floats. A partial product may be far outside the range of a float, even when the whole product
// is within it. So the exponent is kept in a separate integer.
struct FloatProductFold : CommutativeFold {
    // The value is significand * 2^exponent. The significand is normalised as `frexp` does it.
    struct Accumulator {
        double significand;
        int64_t exponent;

        SHIM_FN static Accumulator of(double value) {
            const SplitDouble split = SplitDouble::of(value);
            return {split.significand, split.exponent};
        }
        SHIM_FN bool operator==(const Accumulator& other) const {
            return significand == other.significand && exponent == other.exponent;
        }
    };
    const void* input;
    StoreWord output;
    Type input_type;
    Type output_type;
    FloatType output_floats;

    SHIM_FN Accumulator identity() const { return {0.5, 1}; }

    SHIM_FN Accumulator operator()(Accumulator a, Accumulator b) const {
        const double product = a.significand * b.significand;
        const bool is_small = fabs(product) < 0.5;
        return {is_small ? 2 * product : product, a.exponent + b.exponent - is_small};
    }

    template <class Function>
    __device__ void with_load(Function function) const {
        with_type(input_type, [&](auto element) {
            using T = decltype(element);
            if constexpr (accumulates_in<T, double>)
                function([&](size_t i) { return Accumulator::of(double(static_cast<const T*>(input)[i])); });
        });
    }

    template <class Function>
    __device__ void with_store(Function function) const {
        function([&](size_t i, Accumulator value) { write_result(i, 0, value); });
    }

    __device__ void write_result(size_t segment, size_t /*segment_begin*/, Accumulator value) const {
        output(segment, output_floats.nearest(times_power_of_two(value.significand, value.exponent)));
    }
};

// The order of a min or a max: the winner has the greatest code, and a NaN beats every number.
template <class Code>
struct WinnerOrder {
    // The order of the keys: ascending for a max, and descending for a min.
    KeyOrder<Code> keys;

    SHIM_FN Code encode(Code key) const { return unless_nan(key, keys.encode(key)); }
    SHIM_FN Code rank(Code key) const { return unless_nan(key, keys.rank(key)); }
    SHIM_FN Code decode(Code code) const {
        const Code key = keys.decode(code);
        return keys.is_nan(key) ? keys.canonical_nan() : key;
    }
    // The least code that a number can have. For floats it is the code of an infinity, and for integers it
    // is 0.
    SHIM_FN Code identity() const { return keys.magnitude_bits ^ keys.infinity; }

private:
    SHIM_FN Code unless_nan(Code key, Code code) const { return keys.is_nan(key) ? keys.all_bits : code; }
};

// Minima and maxima, as the greatest of the elements' codes.
template <class Code>
struct ExtremumFold : CommutativeFold {
    using Accumulator = Code;
    const void* input;
    void* output;
    size_t element_size;
    WinnerOrder<Code> order;

    SHIM_FN Code identity() const { return order.identity(); }
    SHIM_FN Code operator()(Code a, Code b) const { return greater(a, b); }

    // Calls `function` with the input, as an array of words.
    template <class Function>
    __device__ void with_input(Function function) const {
        with_key_word<Code>(element_size,
                            [&](auto word) { function(static_cast<const decltype(word)*>(input)); });
    }

    template <class Function>
    __device__ void with_load(Function function) const {
        with_input([&](auto* words) { function([&](size_t i) { return order.encode(words[i]); }); });
    }

    template <class Function>
    __device__ void with_store(Function function) const {
        function([&](size_t i, Code code) { write_result(i, 0, code); });
    }

    __device__ void write_result(size_t segment, size_t /*segment_begin*/, Code code) const {
        StoreWord{output, element_size}(segment, order.decode(code));
    }
};

// Argmin and argmax: the first winner and its index. -0 and +0 tie here, as they do in a sort.
template <class Code>
struct ArgFold : CommutativeFold {
    struct Accumulator {
        Code code;
        // The index is two words, so that a 32-bit code leaves no padding to shuffle.
        uint32_t index_low;
        uint32_t index_high;

        SHIM_FN static Accumulator of(Code code, size_t index) {
            return {code, uint32_t(index), uint32_t(index >> 32)};
        }
        SHIM_FN size_t index() const { return (size_t(index_high) << 32) | index_low; }
    };
    static constexpr size_t no_index = all_ones<size_t>;

    ExtremumFold<Code> extremum;
    StoreWord indices;

    SHIM_FN Accumulator identity() const { return Accumulator::of(0, no_index); }

    SHIM_FN Accumulator operator()(Accumulator a, Accumulator b) const {
        const bool b_wins = b.code > a.code || (b.code == a.code && b.index() < a.index());
        return {b_wins ? b.code : a.code, b_wins ? b.index_low : a.index_low,
                b_wins ? b.index_high : a.index_high};
    }

    template <class Function>
    __device__ void with_load(Function function) const {
        extremum.with_input([&](auto* words) {
            function([&](size_t i) { return Accumulator::of(extremum.order.rank(words[i]), i); });
        });
    }

    // The winner is read again from the input, since a rank has lost the sign of a zero and the bits of
    // a NaN.
    __device__ void write_result(size_t segment, size_t segment_begin, Accumulator winner) const {
        const bool is_empty = winner.index() == no_index;
        Code element = extremum.order.decode(extremum.identity());
        if (!is_empty) extremum.with_input([&](auto* words) { element = words[winner.index()]; });
        StoreWord{extremum.output, extremum.element_size}(segment, element);
        indices(segment, is_empty ? no_index : winner.index() - segment_begin);
    }
};

// The load and the store of a `Map` that converts each input element of a fold to the output's type.
template <class Fold>
struct LoadFoldInput {
    Fold fold;

    __device__ auto operator()(size_t i) const {
        auto value = fold.identity();
        fold.with_load([&](auto load) { value = load(i); });
        return value;
    }
};

template <class Fold>
struct StoreFoldOutput {
    Fold fold;

    __device__ void operator()(size_t i, typename Fold::Accumulator value) const {
        fold.with_store([&](auto store) { store(i, value); });
    }
};

}  // namespace rocprim_shim
