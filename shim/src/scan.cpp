// Scans.
#include "scan.hpp"

#include "fold.hpp"
#include "kernels/chunked_scan.hpp"
#include "limits.hpp"

namespace rocprim_shim {
namespace {

template <class Fold>
struct Convey {
    Fold fold;
    __device__ auto operator()(size_t i) const {
        auto value = fold.identity();
        fold.read([&](auto load) { value = load(i); });
        return value;
    }
    __device__ void operator()(size_t i, typename Fold::Accumulator value) const {
        fold.write([&](auto store) { store(i, value); });
    }
};

// Puts the input in the output, for the elements that the scan will not write.
template <class Fold>
void pass_through(Call& call, const Fold& fold) {
    const rocprim_shim_fold_args& args = fold.args;
    if (args.input_type == args.output_type)
        call.copy(args.output, args.input, args.len * format_of(args.input_type).size);
    else
        kernels::map(call, args.len, Convey<Fold>{fold}, Convey<Fold>{fold});
}

template <class Fold>
bool vendor_scan(Call& call, const Fold& fold, const rocprim_shim_fold_args& args, const void* initial) {
    using Stored = typename Fold::Stored;
    using Accumulator = typename Fold::Accumulator;
    if constexpr (vendor::scan_is_sound(sizeof(Accumulator))) {
        Stored stored{};
        if (initial) std::memcpy(&stored, initial, sizeof stored);
        const Accumulator start = fold.codec.encode(stored);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::scan(temp, bytes, fold.view(static_cast<const Stored*>(args.input)),
                                fold.view(static_cast<Stored*>(args.output)), args.len,
                                initial ? &start : nullptr, fold.op, call.stream());
        });
    }
    return vendor::scan_is_sound(sizeof(Accumulator));
}

bool vendor_may_scan(const rocprim_shim_fold_args& args, const void* initial) {
    // A look-back adds whichever partial sums happen to be ready, so its rounding varies.
    const bool rounds = !is_extremum(args) && format_of(args.output_type).kind == Kind::Float;
    const bool in_place = args.input == args.output;
    return !(args.deterministic && rounds) &&
           (!initial || !in_place || vendor::scans_exclusive_in_place(args.len));
}

}  // namespace

void scan(Call& call, const rocprim_shim_fold_args& args, const Segments& segments, const void* initial) {
    check_types(args);
    if (args.len == 0) return;
    const auto by_vendor = [&](auto fold) { return vendor_scan(call, fold, args, initial); };
    if (vendor_may_scan(args, initial) && with_vendor_fold(args, segments, by_vendor)) return;
    with_fold(args, [&](auto fold) {
        if (segments.has_gaps(args.len)) pass_through(call, fold);
        kernels::chunked_scan(call, fold, segments, initial);
    });
}

void sum_counts(Call& call, uint32_t* counts, size_t len) {
    const rocprim_shim_fold_args args = {
        ROCPRIM_SHIM_OP_SUM, ROCPRIM_SHIM_U32, ROCPRIM_SHIM_U32, 0, counts, counts, len, nullptr};
    kernels::chunked_scan(call, kernels::Arithmetic<uint32_t, false>{args}, Segments::of(nullptr, len),
                          nullptr);
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_scan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_fold_args* args, const void* initial) {
    return run(queue, scratch,
               [&](Call& call) { scan(call, *args, Segments::of(args->segments, args->len), initial); });
}
