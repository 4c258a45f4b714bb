// Conversions and arithmetic on each element.
#include "rocprim_shim/convert.h"

#include "device/convert/apply.hpp"
#include "device/convert/cast.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"

namespace rocprim_shim {
namespace {

static_assert(Operation(ROCPRIM_SHIM_FUNCTION_ADD) == Operation::Add &&
              Operation(ROCPRIM_SHIM_FUNCTION_SUBTRACT) == Operation::Subtract &&
              Operation(ROCPRIM_SHIM_FUNCTION_MULTIPLY) == Operation::Multiply &&
              Operation(ROCPRIM_SHIM_FUNCTION_DIVIDE) == Operation::Divide &&
              Operation(ROCPRIM_SHIM_FUNCTION_EXP) == Operation::Exp);

void cast(Call& call, const rocprim_shim_cast_args& args) {
    const Numbers input = Numbers::checked(args.input);
    const Format from = input.data ? input.format : format_of<uint64_t>();
    const Format to = checked_format(args.output.type);
    if (input.data && args.input.type == args.output.type)
        return call.copy(args.output.data, input.data, input.len * to.size);
    with_type(args.output.type, [&](auto element) {
        using To = decltype(element);
        const StoreCast<To> store = {from, FloatType::of(from), static_cast<To*>(args.output.data)};
        map(call, input.len, LoadWordOrIndex{{input.data, from.size}}, store);
    });
}

void apply(Call& call, const rocprim_shim_apply_args& args) {
    const Numbers left = Numbers::checked(args.left);
    const auto operation = Operation(args.function);
    const Operation last_of_type = left.format.kind == Kind::Float ? Operation::Exp : Operation::Multiply;
    require(operation <= last_of_type, "no such function of this type");
    const bool may_be_shifted = !args.segments && args.right != args.output;
    const void* const right =
        may_be_shifted ? call.apart_from(args.right, args.output, left.len * left.format.size) : args.right;
    with_type(args.left.type, [&](auto element) {
        using W = Word<sizeof element>;
        using Kernel = Apply<Conditional<is_integer<decltype(element)>, W, decltype(element)>>;
        const SegmentWords<W> right_words = {static_cast<const W*>(right),
                                             checked_segments(args.segments, left.len)};
        for_each(call, divide_up(left.len, Kernel::width),
                 Kernel{operation, static_cast<const W*>(left.data), static_cast<W*>(args.output), left.len,
                        args.segments != nullptr, right_words});
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_cast, cast)
SHIM_ENTRY_POINT(rocprim_shim_apply, apply)

}  // namespace rocprim_shim
