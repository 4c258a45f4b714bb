// Conversions and arithmetic on each element.
#include "rocprim_shim/elementwise.h"

#include "device/elementwise/apply.hpp"
#include "device/elementwise/cast.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"

using namespace rocprim_shim;

static_assert(Operation(ROCPRIM_SHIM_FUNCTION_ADD) == Operation::Add &&
              Operation(ROCPRIM_SHIM_FUNCTION_SUBTRACT) == Operation::Subtract &&
              Operation(ROCPRIM_SHIM_FUNCTION_MULTIPLY) == Operation::Multiply &&
              Operation(ROCPRIM_SHIM_FUNCTION_DIVIDE) == Operation::Divide &&
              Operation(ROCPRIM_SHIM_FUNCTION_EXP) == Operation::Exp);

rocprim_shim_status rocprim_shim_cast(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      rocprim_shim_numbers input, rocprim_shim_results output) {
    return run(queue, scratch, [&](Call& call) {
        const Format stated = checked_format(input.type);
        const Format from = input.data ? stated : format_of<uint64_t>();
        const Format to = checked_format(output.type);
        const StoreCast store = {from, to, FloatType::of(from), FloatType::of(to), {output.data, to.size}};
        if (!input.data)
            for_each(call, input.len, CastIndex{store});
        else if (input.type == output.type)
            call.copy(output.data, input.data, input.len * to.size);
        else
            map(call, input.len, LoadWord{input.data, from.size}, store);
    });
}

rocprim_shim_status rocprim_shim_apply(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       rocprim_shim_function function, rocprim_shim_numbers left,
                                       const void* right, const rocprim_shim_segments* segments,
                                       void* output) {
    return run(queue, scratch, [&](Call& call) {
        const Format format = checked_format(left.type);
        Apply apply = {};
        apply.operation = Operation(function);
        apply.is_float = format.kind == Kind::Float;
        const Operation last_of_type = apply.is_float ? Operation::Exp : Operation::Multiply;
        require(apply.operation <= last_of_type, "no such function of this type");
        apply.floats = FloatType::of(format);
        apply.left = {left.data, format.size};
        const bool is_shifted = !segments && right != output;
        apply.right = {is_shifted ? call.apart_from(right, output, left.len * format.size) : right,
                       format.size};
        apply.output = {output, format.size};
        apply.is_by_segment = segments != nullptr;
        apply.segments = checked_segments(segments, left.len);
        for_each(call, left.len, apply);
    });
}
