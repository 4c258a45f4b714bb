// Selection, and runs of equal keys. The vendor selects words by byte flags, and our kernels do the rest.
//
// Both vendors' partitions write the rejected elements backwards. Runs become segments for our own scan and
// reduce: the vendors' by-key calls disagree on a run's key, and their float sums vary from run to run.
#include "rocprim_shim/select.h"

#include "algorithms.hpp"
#include "kernels/columns.hpp"
#include "kernels/compact.hpp"
#include "select.hpp"

namespace rocprim_shim {
namespace {

using kernels::LoadLow, kernels::StoreLow;

template <class W>
struct Compare {
    using Code = kernels::CodeOf<W>;
    const W* data;
    Order<Code> order;
    uint32_t passing;
    Code scalar;

    __device__ Code load(uint32_t i) const { return data[i]; }
    __device__ bool operator()(Code bits, uint32_t) const {
        const Code a = order.rank(bits), b = order.rank(scalar);
        const uint32_t outcome = order.is_nan(bits) || order.is_nan(scalar) ? ROCPRIM_SHIM_UNORDERED
                                 : a < b                                    ? ROCPRIM_SHIM_LESS
                                 : a > b                                    ? ROCPRIM_SHIM_GREATER
                                                                            : ROCPRIM_SHIM_EQUAL;
        return outcome & passing;
    }
};

template <class W>
struct StartsRun {
    using Code = kernels::CodeOf<W>;
    struct Pair {
        Code before, own;
    };
    const W* data;
    // The bits that a zero may not have.
    Code nonzero;

    __device__ Pair load(uint32_t i) const { return {data[i - (i > 0)], data[i]}; }
    __device__ bool operator()(Pair keys, uint32_t i) const {
        return (i == 0) | ((keys.before != keys.own) & (((keys.before | keys.own) & nonzero) != 0));
    }
};

// Writes the outputs of one selected element.
struct Emit {
    kernels::Mover payload;
    LoadLow tested;
    uint64_t minus_zero;
    StoreLow keys, indices;
    // If not null, the offsets of the runs.
    uint32_t* offsets;
    uint64_t* count;

    __device__ void operator()(uint32_t to, uint32_t from) const {
        payload(to, from);
        if (keys.data) keys(to, tested(from) == minus_zero ? 0 : tested(from));
        if (indices.data) indices(to, from);
        if (offsets) offsets[to] = from;
    }
    __device__ void finish(uint32_t selected, uint32_t len) const {
        *count = selected;
        if (offsets) offsets[selected] = len;
    }
};

struct WriteLengths {
    static constexpr size_t most_blocks = 2048;
    Segments runs;
    StoreLow lengths;

    __device__ void operator()() const {
        const size_t count = runs.size();
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < count; i += gridDim.x * block_threads)
            lengths(i, runs.end(i) - runs.begin(i));
    }
};

// False, with nothing done, for any other kind of selection.
bool select_words_by_flags(Call& call, const rocprim_shim_select_args& args) {
    constexpr uint32_t not_equal = ROCPRIM_SHIM_LESS | ROCPRIM_SHIM_GREATER | ROCPRIM_SHIM_UNORDERED;
    const rocprim_shim_payload& payload = args.payload;
    if (format_of(args.tested.type).size != 1 || args.passing != not_equal || args.scalar != 0 ||
        args.partition || args.keys || args.indices.data || args.lengths.data || payload.size < 2 ||
        kernels::Mover::of(payload).word != payload.size)
        return false;
    with_word(payload.size, [&](auto word) {
        using W = decltype(word);
        if constexpr (sizeof(W) > 1)
            call.vendor([&](void* temp, size_t& bytes) {
                return vendor::select(temp, bytes, static_cast<const W*>(payload.input),
                                      static_cast<const uint8_t*>(args.tested.data),
                                      static_cast<W*>(payload.output), args.count, args.tested.len,
                                      call.stream());
            });
    });
    return true;
}

kernels::Marks mark(Call& call, const rocprim_shim_select_args& args) {
    kernels::Marks marks = {nullptr, nullptr, uint32_t(args.tested.len)};
    marks.words = call.take<uint32_t>(marks.tiles() * block_threads);
    marks.counts = call.take<uint32_t>(marks.tiles());
    with_word(format_of(args.tested.type).size, [&](auto word) {
        using W = decltype(word);
        using Code = kernels::CodeOf<W>;
        const auto* data = static_cast<const W*>(args.tested.data);
        const auto order = Order<Code>::of(args.tested.type, false);
        if (args.passing == ROCPRIM_SHIM_RUN_START)
            call.launch(marks.tiles(), kernels::Mark<StartsRun<W>>{marks, {data, Code(~order.sign)}});
        else
            call.launch(marks.tiles(),
                        kernels::Mark<Compare<W>>{marks, {data, order, args.passing, Code(args.scalar)}});
    });
    sum_counts(call, marks.counts, marks.tiles());
    return marks;
}

// With `as_runs`, it gives the stretches that the selected elements start. They lie in scratch.
Segments select(Call& call, const rocprim_shim_select_args& args, bool as_runs) {
    const size_t len = args.tested.len;
    const Segments none = Segments::rows(0, 0, 0);
    require(args.tested.type < type_count, "unknown element type");
    require(len <= segment_limit, "the input is too long to select from");
    require(
        args.passing < ROCPRIM_SHIM_RUN_START || (args.passing == ROCPRIM_SHIM_RUN_START && !args.partition),
        "no such test");
    if (len == 0) return call.set(args.count, 0, sizeof *args.count), none;
    if (select_words_by_flags(call, args)) return none;

    const kernels::Marks marks = mark(call, args);
    const LoadLow tested{args.tested.data, format_of(args.tested.type).size};
    const auto payload = kernels::Mover::of(args.payload);
    uint32_t* offsets = as_runs || args.lengths.data ? call.take<uint32_t>(len + 1) : nullptr;
    const Emit emit = {payload,
                       tested,
                       Order<uint64_t>::of(args.tested.type, false).sign,
                       {args.keys, tested.size},
                       kernels::store_integers(args.indices),
                       offsets,
                       args.count};
    call.launch(marks.tiles(), kernels::Compact<Emit>{marks, false, emit});
    if (args.partition)
        call.launch(marks.tiles(),
                    kernels::Compact<Emit>{marks, true, {payload, {}, 0, {}, {}, nullptr, nullptr}});
    if (!offsets) return none;
    const Segments runs = {{len, offsets, offsets + 1, 0, len, len, len}, args.count};
    if (args.lengths.data)
        call.launch(lesser(divide_up(len, block_threads), WriteLengths::most_blocks),
                    WriteLengths{runs, kernels::store_integers(args.lengths)});
    return runs;
}

Segments runs_of(Call& call, rocprim_shim_numbers keys, const rocprim_shim_fold_args& args, void* unique_keys,
                 uint64_t* count) {
    require(!args.segments && args.len == keys.len, "the keys must match the input, with no segments");
    rocprim_shim_select_args runs = {};
    runs.tested = keys, runs.passing = ROCPRIM_SHIM_RUN_START, runs.keys = unique_keys, runs.count = count;
    return select(call, runs, true);
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_select_args* args) {
    return run(queue, scratch, [&](Call& call) { select(call, *args, false); });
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
