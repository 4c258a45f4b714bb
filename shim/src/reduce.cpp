// Reductions.
#include "reduce.hpp"

#include "fold.hpp"
#include "kernels/chunked_reduce.hpp"
#include "kernels/first_winner.hpp"

namespace rocprim_shim {
namespace {

template <class Fold>
bool vendor_reduce(Call& call, const Fold& fold, const rocprim_shim_fold_args& args) {
    using Stored = typename Fold::Stored;
    call.vendor([&](void* temp, size_t& bytes) {
        return vendor::reduce(temp, bytes, static_cast<const Stored*>(args.input), fold.codec,
                              fold.view(static_cast<Stored*>(args.output)), args.len, fold.empty, fold.op,
                              call.stream());
    });
    return true;
}

void arg_reduce(Call& call, const rocprim_shim_fold_args& args, void* indices, Type index_type) {
    check_types(args);
    const Segments segments = Segments::of(args.segments, args.len);
    require(is_extremum(args), "only min and max have a position");
    require_index_type(index_type);
    with_code(args, [&](auto code) {
        using Code = decltype(code);
        const kernels::FirstWinner<Code> fold{kernels::Extremum<Code>::of(args),
                                              {indices, format_of(index_type).size}};
        if (segments.is_whole(args.len) && args.len > 0)
            kernels::first_winner(call, fold);
        else
            kernels::chunked_reduce(call, fold, segments);
    });
}

void reduce(Call& call, const rocprim_shim_fold_args& args, const Segments& segments) {
    check_types(args);
    if (with_vendor_fold(args, segments, [&](auto fold) { return vendor_reduce(call, fold, args); })) return;
    with_fold(args, [&](auto fold) { kernels::chunked_reduce(call, fold, segments); });
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_fold_args* args) {
    return run(queue, scratch,
               [&](Call& call) { reduce(call, *args, Segments::of(args->segments, args->len)); });
}

rocprim_shim_status rocprim_shim_arg_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                            const rocprim_shim_fold_args* args, void* indices,
                                            rocprim_shim_type index_type) {
    return run(queue, scratch, [&](Call& call) { arg_reduce(call, *args, indices, index_type); });
}
