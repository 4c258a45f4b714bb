// What the scans and the reductions share: the checks of a job, and the fold that our kernels run for the
// job.
#pragma once
#include "device/block/chunks.hpp"
#include "device/fold/chunked_reduce.hpp"
#include "device/fold/folds.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/fold.h"
#include "src/block/scans.hpp"

namespace rocprim_shim {

using FoldJob = rocprim_shim_fold;

// Defined in reduce.cpp. Reduces each of `segments`, and ignores the job's own segments.
void reduce(Call& call, const FoldJob& job, const Segments& segments);

inline void require_key_for_each_input(rocprim_shim_numbers keys, const FoldJob& job) {
    require(!job.segments && job.len == keys.len, "the keys must match the input, with no segments");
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

// Defined in reduce.cpp. Gives a `per_block` of 0 if the segments must be cut into chunks to share the work
// evenly. There must be a segment.
WholeSegments share_whole_segments(const Segments& segments);

template <class Fold>
void chunked_reduce(Call& call, const Fold& fold, const Segments& segments) {
    if (segments.count == 0) return;
    const WholeSegments whole = share_whole_segments(segments);
    if (whole.per_block != 0 && segments.count / whole.per_block < max_blocks) {
        const Chunks<Fold> no_chunks = {fold, segments, 0, 0, nullptr};
        return launch(call, divide_up(segments.count, whole.per_block),
                      ChunkedReduce<Fold>{no_chunks, whole});
    }
    const Chunks<Fold> chunks = reduce_tails(call, fold, segments);
    launch(call, chunks.count + 1, ChunkedReduce<Fold>{chunks});
}

// Whether the job is a sum, a minimum or a maximum of a whole array, in the input's own type. Such a job has
// the quickest code.
inline bool is_plain(const FoldJob& job, const Segments& segments) {
    const bool has_plain_op = job.op == ROCPRIM_SHIM_OP_SUM || is_extremum(job);
    return has_plain_op && segments.is_whole(job.len) && job.input_type == job.output_type;
}

}  // namespace rocprim_shim
