// Selection, and runs of equal keys. The vendor selects words by byte flags, and our kernels do the rest.
//
// Both vendors' partitions write the rejected elements backwards.
#include "rocprim_shim/select.h"

#include "algorithms.hpp"
#include "runs.hpp"
#include "select.hpp"

namespace rocprim_shim {
namespace {

using kernels::StoreLow;

template <class W>
struct Compare {
    using Code = kernels::CodeOf<W>;
    const W* data;
    Order<Code> order;
    uint32_t passing;
    Code scalar;

    __device__ Code load(size_t i, bool) const { return data[i]; }
    __device__ bool operator()(Code bits, bool) const {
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

    __device__ Pair load(size_t i, bool is_first) const { return {data[i - !is_first], data[i]}; }
    __device__ bool operator()(Pair keys, bool is_first) const {
        return is_first | ((keys.before != keys.own) & (((keys.before | keys.own) & nonzero) != 0));
    }
};

// Writes the outputs of one selected element.
struct Emit {
    kernels::Mover payload;
    kernels::RunKeys keys;
    StoreLow indices;
    // If not null, the offsets of the runs.
    uint32_t* offsets;
    uint64_t* count;

    __device__ void operator()(uint32_t to, uint32_t from) const {
        payload(to, from);
        if (keys.output.data) keys.output(to, keys.load(from));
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

void check_test(const rocprim_shim_select_args& args) {
    require(args.tested.type < type_count, "unknown element type");
    require(args.tested.len <= segment_limit, "the input is too long to select from");
    require(
        args.passing < ROCPRIM_SHIM_RUN_START || (args.passing == ROCPRIM_SHIM_RUN_START && !args.partition),
        "no such test");
}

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

}  // namespace

kernels::Marks mark(Call& call, const rocprim_shim_select_args& args) {
    check_test(args);
    kernels::Marks marks = {nullptr, nullptr, uint32_t(args.tested.len)};
    marks.words = call.take<uint16_t>(marks.tiles() * block_threads);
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

Segments select(Call& call, const rocprim_shim_select_args& args, bool as_runs) {
    const size_t len = args.tested.len;
    const Segments none = Segments::rows(0, 0, 0);
    check_test(args);
    if (len == 0) return call.set(args.count, 0, sizeof *args.count), none;
    if (select_words_by_flags(call, args)) return none;

    const kernels::Marks marks = mark(call, args);
    const auto payload = kernels::Mover::of(args.payload);
    uint32_t* offsets = as_runs || args.lengths.data ? call.take<uint32_t>(len + 1) : nullptr;
    const Emit emit = {payload, kernels::RunKeys::of(args.tested, args.keys),
                       kernels::store_integers(args.indices), offsets, args.count};
    call.launch(marks.tiles(), kernels::Compact<Emit>{marks, false, emit});
    if (args.partition)
        call.launch(marks.tiles(), kernels::Compact<Emit>{marks, true, {payload, {}, {}, nullptr, nullptr}});
    if (!offsets) return none;
    const Segments runs = {{len, offsets, offsets + 1, 0, len, len, len}, args.count};
    if (args.lengths.data)
        call.launch(lesser(divide_up(len, block_threads), WriteLengths::most_blocks),
                    WriteLengths{runs, kernels::store_integers(args.lengths)});
    return runs;
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_select_args* args) {
    return run(queue, scratch, [&](Call& call) { select(call, *args, false); });
}
