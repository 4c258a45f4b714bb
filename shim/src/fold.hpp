// Chooses the code for a scan or a reduction. The vendor runs the sums, minima and maxima of a whole array in
// one type. Our kernels run the rest: segments, which CUB cannot scan, products and widening.
#pragma once
#include "algorithms.hpp"
#include "kernels/folds.hpp"
#include "operators.hpp"
#include "support/iterators.hpp"
#include "support/segments.hpp"

namespace rocprim_shim {

inline bool is_extremum(const rocprim_shim_fold_args& args) {
    return args.op == ROCPRIM_SHIM_OP_MIN || args.op == ROCPRIM_SHIM_OP_MAX;
}

// Whether every value of `from` is a value of `to`.
constexpr bool widens(Format from, Format to) {
    return to.size > from.size &&
           (to.kind == Kind::Float || from.kind == Kind::Unsigned || from.kind == to.kind);
}

inline void check_types(const rocprim_shim_fold_args& args) {
    require(args.op <= ROCPRIM_SHIM_OP_MAX, "unknown operator");
    require_built(args.input_type);
    require_built(args.output_type);
    require(args.input_type == args.output_type ||
                (!is_extremum(args) && widens(format_of(args.input_type), format_of(args.output_type))),
            "the output type does not fit the input type and the operator");
}

// Calls `f` with the code type of a min or a max of these elements.
template <class F>
void with_code(const rocprim_shim_fold_args& args, F f) {
    if constexpr (any_built(8))
        if (format_of(args.input_type).size == 8) return f(uint64_t{});
    f(uint32_t{});
}

// Calls `f` with the fold that our kernels run.
template <class F>
void with_fold(const rocprim_shim_fold_args& args, F f) {
    if (is_extremum(args))
        return with_code(args, [&](auto code) { f(kernels::Extremum<decltype(code)>::of(args)); });
    with_type(args.output_type, [&](auto element) {
        using T = decltype(element);
        using A = kernels::AccumulatorOf<T>;
        if constexpr (is_built(kind_of<T>, sizeof(T))) {
            if (args.op == ROCPRIM_SHIM_OP_SUM)
                f(kernels::Arithmetic<A, false>{args});
            else
                f(kernels::Arithmetic<A, true>{args});
        }
    });
}

// Converts between an element and the accumulator. A 16-bit float is stored as a word, since CUB loads only
// the built-in types in vectors.
template <class T, class A>
struct Convert {
    using Stored = std::conditional_t<std::is_same_v<T, A>, T, Word<sizeof(T)>>;
    SHIM_FN A encode(Stored stored) const { return A(bits_as<T>(stored)); }
    SHIM_FN Stored decode(A value) const { return bits_as<Stored>(T(value)); }
};

template <class S, class A, class Codec, class Op>
struct VendorFold {
    using Stored = S;
    using Accumulator = A;
    Codec codec;
    Op op;
    A empty;

    // A plain pointer where there is nothing to convert, since the vendors tune for those.
    template <class T>
    auto view(T* data) const {
        if constexpr (std::is_same_v<Codec, Convert<A, A>>)
            return data;
        else
            return coded<A>(data, codec);
    }
};

// Calls `f` with a VendorFold and returns its answer; or false, if the vendor does not run this fold.
template <class F>
bool with_vendor_fold(const rocprim_shim_fold_args& args, const Segments& segments, F f) {
    bool done = false;
    if (!segments.is_whole(args.len) || args.input_type != args.output_type) return done;
    with_type(args.input_type, [&](auto element) {
        using T = decltype(element);
        if constexpr (is_built(kind_of<T>, sizeof(T))) {
            using W = Word<sizeof(T)>;
            using S = std::conditional_t<std::is_integral_v<T>, W, T>;
            using A = std::conditional_t<std::is_integral_v<T>, W, kernels::AccumulatorOf<T>>;
            using Codes = kernels::WinnerCodes<W>;
            if (args.op == ROCPRIM_SHIM_OP_SUM)
                done = f(VendorFold<typename Convert<S, A>::Stored, A, Convert<S, A>, vendor::Plus<A>>{});
            if (!is_extremum(args)) return;
            const Codes codes = Codes::of(args);
            done = f(VendorFold<W, W, Codes, vendor::Maximum<W>>{codes, {}, codes.identity()});
        }
    });
    return done;
}

}  // namespace rocprim_shim
