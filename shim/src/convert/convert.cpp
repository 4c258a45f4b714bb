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
    const size_t size = left.format.size;
    Apply kernel = {};
    kernel.operation = Operation(args.function);
    kernel.is_float = left.format.kind == Kind::Float;
    const Operation last_of_type = kernel.is_float ? Operation::Exp : Operation::Multiply;
    require(kernel.operation <= last_of_type, "no such function of this type");

    kernel.floats = FloatType::of(left.format);
    kernel.left = {left.data, size};
    const bool may_be_shifted = !args.segments && args.right != args.output;
    kernel.right = {may_be_shifted ? call.apart_from(args.right, args.output, left.len * size) : args.right,
                    size};
    kernel.output = {args.output, size};
    kernel.is_by_segment = args.segments != nullptr;
    kernel.segments = checked_segments(args.segments, left.len);
    for_each(call, left.len, kernel);
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_cast, cast)
SHIM_ENTRY_POINT(rocprim_shim_apply, apply)

}  // namespace rocprim_shim
