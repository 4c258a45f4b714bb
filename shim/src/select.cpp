// Selection, and runs of equal keys. The vendor selects indices, and the data follows those.
//
// A partition is two selections, since both vendors' own write the rejected elements backwards. Runs become
// segments for our own scan and reduce: the vendors' by-key calls disagree on a run's key, and their float
// sums vary from run to run.
#include "rocprim_shim/select.h"

#include "algorithms.hpp"
#include "kernels/columns.hpp"
#include "select.hpp"
#include "support/iterators.hpp"

namespace rocprim_shim {
namespace {

using kernels::LoadLow, kernels::StoreLow;

// Gives a byte, never a bool made of the caller's bits.
struct Test {
    kernels::LoadRank ranks;
    uint32_t passing;
    uint64_t scalar;

    SHIM_FN uint8_t operator()(ptrdiff_t i) const {
        const uint64_t bits = ranks.load(i), a = ranks.order.rank(bits), b = ranks.order.rank(scalar);
        if (passing == ROCPRIM_SHIM_RUN_START) return a != ranks(i - (i > 0)) || i == 0;
        const uint32_t outcome = ranks.order.is_nan(bits) || ranks.order.is_nan(scalar)
                                     ? ROCPRIM_SHIM_UNORDERED
                                 : a < b ? ROCPRIM_SHIM_LESS
                                 : a > b ? ROCPRIM_SHIM_GREATER
                                         : ROCPRIM_SHIM_EQUAL;
        return (outcome & passing) != 0;
    }
};

// Writes the outputs of one selected element. Doing this inside the vendor's kernel, through an iterator,
// would save a pass over the indices, but nvcc then takes over ten minutes to compile it.
struct Emit {
    const uint32_t* selected;
    const uint64_t* count;
    // If not null, how many outputs come before these.
    const uint64_t* skip;
    kernels::Mover payload;
    LoadLow tested;
    uint64_t minus_zero;
    StoreLow keys, indices, lengths;

    __device__ void operator()(size_t to) const {
        if (to >= *count) return;
        const uint32_t from = selected[to];
        payload(skip ? to + *skip : to, from);
        if (keys.data) keys(to, tested(from) == minus_zero ? 0 : tested(from));
        if (indices.data) indices(to, from);
        if (lengths.data) lengths(to, selected[to + 1] - from);
    }
};

struct MarkEnd {
    uint32_t* selected;
    const uint64_t* count;
    uint32_t len;
    __device__ void operator()(size_t) const { selected[*count] = len; }
};

// Writes the indices that pass, and then the length.
void select_indices(Call& call, const Test& test, uint32_t* selected, uint64_t* count, size_t len) {
    call.vendor([&](void* temp, size_t& bytes) {
        return vendor::select(temp, bytes, generate<uint32_t>(kernels::Position{}), generate<uint8_t>(test),
                              selected, count, len, call.stream());
    });
    kernels::for_each(call, 1, MarkEnd{selected, count, uint32_t(len)});
}

// For a test of run starts, gives the runs. They lie in scratch.
Segments select(Call& call, const rocprim_shim_select_args& args) {
    const size_t len = args.tested.len;
    require(args.tested.type < type_count, "unknown element type");
    require(len <= segment_limit, "the input is too long to select from");
    require(
        args.passing < ROCPRIM_SHIM_RUN_START || (args.passing == ROCPRIM_SHIM_RUN_START && !args.partition),
        "no such test");
    if (len == 0) return call.set(args.count, 0, sizeof *args.count), Segments::rows(0, 0, 0);

    const LoadLow tested{args.tested.data, format_of(args.tested.type).size};
    Test test{
        {tested, Order<uint64_t>::of(args.tested.type, false), ~uint64_t(0)}, args.passing, args.scalar};
    uint32_t* selected = call.take<uint32_t>(len + 1);
    const auto payload = kernels::Mover::of(args.payload);
    select_indices(call, test, selected, args.count, len);
    if (args.payload.size || args.keys || args.indices.data || args.lengths.data)
        kernels::for_each(call, len,
                          Emit{selected,
                               args.count,
                               nullptr,
                               payload,
                               tested,
                               test.ranks.order.sign,
                               {args.keys, tested.size},
                               kernels::store_integers(args.indices),
                               kernels::store_integers(args.lengths)});
    if (args.partition) {
        uint64_t* rest = call.take<uint64_t>(1);
        test.passing ^= ROCPRIM_SHIM_RUN_START - 1;
        select_indices(call, test, selected, rest, len);
        kernels::for_each(call, len, Emit{selected, rest, args.count, payload, {}, 0, {}, {}, {}});
    }
    return {{len, selected, selected + 1, 0, len, len, len}, args.count};
}

Segments runs_of(Call& call, rocprim_shim_numbers keys, const rocprim_shim_fold_args& args, void* unique_keys,
                 uint64_t* count) {
    require(!args.segments && args.len == keys.len, "the keys must match the input, with no segments");
    rocprim_shim_select_args runs = {};
    runs.tested = keys, runs.passing = ROCPRIM_SHIM_RUN_START, runs.keys = unique_keys, runs.count = count;
    return select(call, runs);
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_select_args* args) {
    return run(queue, scratch, [&](Call& call) { select(call, *args); });
}

rocprim_shim_status rocprim_shim_scan_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                             rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                             const void* initial) {
    return run(queue, scratch, [&](Call& call) {
        scan(call, *args, runs_of(call, keys, *args, nullptr, call.take<uint64_t>(1)), initial);
    });
}

rocprim_shim_status rocprim_shim_reduce_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                               rocprim_shim_numbers keys, const rocprim_shim_fold_args* args,
                                               void* unique_keys, uint64_t* count) {
    return run(queue, scratch,
               [&](Call& call) { reduce(call, *args, runs_of(call, keys, *args, unique_keys, count)); });
}
