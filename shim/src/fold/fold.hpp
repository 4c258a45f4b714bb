// Chooses the code for a scan or a reduction. The vendor's library computes the sums, minima and maxima of a
// whole array whose input and output have the same type. The exceptions are the scans that scan.cpp keeps for
// our kernels. Our kernels also compute the rest: segments, products, and outputs wider than the input.
#pragma once
#include "device/block/chunks.hpp"
#include "device/fold/chunked_reduce.hpp"
#include "device/fold/folds.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"
#include "operators.hpp"
#include "rocprim_shim/fold.h"
#include "src/block/scans.hpp"
#include "vendor/iterators.hpp"

namespace rocprim_shim {

using FoldJob = rocprim_shim_fold;

// Defined in reduce.cpp. Reduces each of `segments`, and ignores the job's own segments.
void reduce(Call& call, const FoldJob& job, const Segments& segments);

// Checks that there is one of `numbers` for each input element. They are the keys of a fold by key, or the
// indices of a fold by index.
inline void require_one_for_each_input(rocprim_shim_numbers numbers, const FoldJob& job) {
    require(!job.segments && job.len == numbers.len,
            "the keys or indices must match the input, with no segments");
}

inline bool is_extremum(const FoldJob& job) {
    return job.op == ROCPRIM_SHIM_OP_MIN || job.op == ROCPRIM_SHIM_OP_MAX;
}

// Whether every value of `from` is a value of `to`.
constexpr bool widens(Format from, Format to) {
    return to.size > from.size &&
           (to.kind == Kind::Float || from.kind == Kind::Unsigned || from.kind == to.kind);
}

inline void check_types(const FoldJob& job) {
    require(job.op <= ROCPRIM_SHIM_OP_MAX, "unknown operator");
    require_built(job.input_type);
    require_built(job.output_type);
    const bool may_widen = !is_extremum(job) && widens(format_of(job.input_type), format_of(job.output_type));
    require(job.input_type == job.output_type || may_widen,
            "the output type does not fit the input type and the operator");
}

template <class Code>
WinnerOrder<Code> winner_order(const FoldJob& job) {
    return {KeyOrder<Code>::of(format_of(job.input_type), job.op == ROCPRIM_SHIM_OP_MIN)};
}

// Calls `function` with the ExtremumFold of a min or a max.
template <class Function>
void with_extremum_fold(const FoldJob& job, Function function) {
    const size_t size = format_of(job.input_type).size;
    with_key_code(size, [&](auto code) {
        using Code = decltype(code);
        function(ExtremumFold<Code>{{}, job.input, job.output, size, winner_order<Code>(job)});
    });
}

// Calls `function` with the fold that our kernels run.
template <class Function>
void with_fold(const FoldJob& job, Function function) {
    if (is_extremum(job)) return with_extremum_fold(job, function);
    with_type(job.output_type, [&](auto element) {
        using T = decltype(element);
        using A = AccumulatorOf<T>;
        if constexpr (is_built<T>()) {
            if (job.op == ROCPRIM_SHIM_OP_SUM)
                function(
                    ArithmeticFold<A, false>{{}, job.input, job.output, job.input_type, job.output_type});
            else if constexpr (is_integer<T>)
                function(ArithmeticFold<A, true>{{}, job.input, job.output, job.input_type, job.output_type});
            else
                function(FloatProductFold{{},
                                          job.input,
                                          {job.output, sizeof(T)},
                                          job.input_type,
                                          job.output_type,
                                          FloatType::of(format_of<T>())});
        }
    });
}

template <class Fold>
void chunked_reduce(Call& call, const Fold& fold, const Segments& segments) {
    if (segments.count == 0) return;
    const Chunks<Fold> chunks = reduce_tails(call, fold, segments);
    launch(call, chunks.count + 1, ChunkedReduce<Fold>{chunks});
}

// A fold as the vendors take it. The codec converts between what is stored and the accumulator.
template <class StoredType, class AccumulatorType, class Codec, class Op>
struct VendorFold {
    using Stored = StoredType;
    using Accumulator = AccumulatorType;
    Codec codec;
    Op op;
    // What an empty input reduces to.
    Accumulator empty;

    // The iterator through which the vendor reads or writes `data`. It is a plain pointer where there is
    // nothing to convert, since the vendors tune their kernels for plain pointers.
    template <class T>
    auto view(T* data) const {
        if constexpr (is_same<Codec, SumCodec<Accumulator, Accumulator>>)
            return data;
        else
            return coded<Accumulator>(data, codec);
    }

    // A float result always passes through the codec, which gives a NaN its canonical bits.
    auto view_of_result(Stored* result) const {
        if constexpr (is_integer<Accumulator>)
            return view(result);
        else
            return coded<Accumulator>(result, codec);
    }
};

// Integers add as unsigned words of their own size.
template <class T>
auto vendor_sum() {
    using Element = Conditional<is_integer<T>, Word<sizeof(T)>, T>;
    using Accumulator = Conditional<is_integer<T>, Element, AccumulatorOf<T>>;
    using Codec = SumCodec<Element, Accumulator>;
    return VendorFold<typename Codec::Stored, Accumulator, Codec, vendor::Plus<Accumulator>>{};
}

template <class W>
auto vendor_extremum(const FoldJob& job) {
    const WinnerOrder<W> order = winner_order<W>(job);
    return VendorFold<W, W, WinnerOrder<W>, vendor::Maximum<W>>{order, {}, order.identity()};
}

// Calls `function` with the job's `VendorFold`. `function` returns whether it queued the job, and that
// result is passed on. For a fold that the vendor does not compute, the result is false and `function` is
// not called.
template <class Function>
bool with_vendor_fold(const FoldJob& job, const Segments& segments, Function function) {
    if (!segments.is_whole(job.len) || job.input_type != job.output_type) return false;
    bool has_run = false;
    with_type(job.input_type, [&](auto element) {
        using T = decltype(element);
        if constexpr (is_built<T>()) {
            if (job.op == ROCPRIM_SHIM_OP_SUM) has_run = function(vendor_sum<T>());
            if (is_extremum(job)) has_run = function(vendor_extremum<Word<sizeof(T)>>(job));
        }
    });
    return has_run;
}

}  // namespace rocprim_shim
