// Conversions and arithmetic on each element.
#include "rocprim_shim/elementwise.h"

#include <cmath>

#include "kernels/columns.hpp"
#include "support/segments.hpp"

using namespace rocprim_shim;

namespace {

using kernels::LoadLow, kernels::StoreLow;

// Reads and writes the floats of a type as doubles, which hold them all.
struct Floats {
    Type type;
    uint64_t nan;

    static Floats of(Type type) { return {type, Order<uint64_t>::of(type, false).canonical_nan()}; }

    __device__ double value(uint64_t bits) const {
        return type == ROCPRIM_SHIM_F64   ? bits_as<double>(bits)
               : type == ROCPRIM_SHIM_F32 ? bits_as<float>(uint32_t(bits))
               : type == ROCPRIM_SHIM_F16 ? float(bits_as<F16>(uint16_t(bits)))
                                          : float(bits_as<BF16>(uint16_t(bits)));
    }

    __device__ uint64_t nearest(double x) const {
        if (x != x) return nan;
        if (type == ROCPRIM_SHIM_F64) return bits_as<uint64_t>(x);
        const float near = float(x);
        if (type == ROCPRIM_SHIM_F32) return bits_as<uint32_t>(near);
        // Cut towards zero, with the last bit set if anything was lost: then the second rounding is exact.
        const float odd =
            bits_as<float>((bits_as<uint32_t>(near) - (fabs(double(near)) > fabs(x))) | (double(near) != x));
        return type == ROCPRIM_SHIM_F16 ? F16(odd).bits : BF16(odd).bits;
    }
};

struct Cast {
    Format from, to;
    Floats from_floats, to_floats;
    StoreLow store;

    __device__ uint64_t saturate(double x) const {
        const uint64_t highest = ~uint64_t(0) >> (64 - 8 * to.size + (to.kind == Kind::Signed));
        const double beyond = double(highest / 2 + 1) * 2;
        if (x >= beyond) return highest;
        if (x >= 0) return uint64_t(x);
        if (x != x || to.kind == Kind::Unsigned) return 0;
        return x <= -beyond ? ~highest : -uint64_t(-x);
    }

    __device__ uint64_t convert(uint64_t bits) const {
        if (from.kind == Kind::Float) {
            const double x = from_floats.value(bits);
            return to.kind == Kind::Float ? to_floats.nearest(x) : saturate(x);
        }
        const uint64_t sign = uint64_t(from.kind == Kind::Signed) << (8 * from.size - 1);
        const uint64_t extended = (bits ^ sign) - sign;
        if (to.kind != Kind::Float) return extended;
        uint64_t magnitude = bits & sign ? -extended : extended;
        // The same trick, for integers that a double would round on the way.
        if (to.size < 8 && magnitude >> 53) magnitude = (magnitude >> 11 | ((magnitude & 0x7FF) != 0)) << 11;
        return to_floats.nearest(bits & sign ? -double(magnitude) : double(magnitude));
    }

    __device__ void operator()(size_t i, uint64_t bits) const { store(i, convert(bits)); }
};

struct Apply {
    rocprim_shim_function function;
    bool is_float;
    Floats floats;
    LoadLow left, right;
    bool by_segment;
    Segments segments;
    size_t segment;

    template <class T>
    __device__ T ring(T a, T b) const {
        return function == ROCPRIM_SHIM_FUNCTION_ADD        ? a + b
               : function == ROCPRIM_SHIM_FUNCTION_SUBTRACT ? a - b
                                                            : a * b;
    }
    template <class T>
    __device__ T field(T a, T b) const {
        return function == ROCPRIM_SHIM_FUNCTION_EXP      ? std::exp(a)
               : function == ROCPRIM_SHIM_FUNCTION_DIVIDE ? a / b
                                                          : ring(a, b);
    }

    __device__ uint64_t operator()(size_t i) {
        const uint64_t a = left(i);
        if (by_segment) {
            segment = segments.first_reaching(i + 1, segment);
            if (segment == segments.count || i < segments.begin(segment)) return a;
        }
        const uint64_t b = function == ROCPRIM_SHIM_FUNCTION_EXP ? 0 : right(by_segment ? segment : i);
        if (!is_float) return ring(a, b);
        const double x = floats.value(a), y = floats.value(b);
        return floats.nearest(left.size == 8 ? field(x, y) : field(float(x), float(y)));
    }
};

}  // namespace

rocprim_shim_status rocprim_shim_cast(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      rocprim_shim_numbers input, rocprim_shim_results output) {
    return run(queue, scratch, [&](Call& call) {
        require(input.type < type_count && output.type < type_count, "unknown element type");
        const Format from = format_of(input.data ? input.type : Type(ROCPRIM_SHIM_U64)),
                     to = format_of(output.type);
        const Cast cast{from, to, Floats::of(input.type), Floats::of(output.type), {output.data, to.size}};
        if (!input.data)
            kernels::map(call, input.len, kernels::Position{}, cast);
        else if (input.type == output.type)
            call.copy(output.data, input.data, input.len * to.size);
        else
            kernels::map(call, input.len, LoadLow{input.data, from.size}, cast);
    });
}

rocprim_shim_status rocprim_shim_apply(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       rocprim_shim_function function, rocprim_shim_numbers left,
                                       const void* right, const rocprim_shim_segments* segments,
                                       void* output) {
    return run(queue, scratch, [&](Call& call) {
        require(left.type < type_count, "unknown element type");
        const Format format = format_of(left.type);
        const bool is_float = format.kind == Kind::Float;
        require(function <= (is_float ? ROCPRIM_SHIM_FUNCTION_EXP : ROCPRIM_SHIM_FUNCTION_MULTIPLY),
                "no such function of this type");
        kernels::map(call, left.len,
                     Apply{function,
                           is_float,
                           Floats::of(left.type),
                           {left.data, format.size},
                           {right, format.size},
                           segments != nullptr,
                           Segments::of(segments, left.len),
                           0},
                     StoreLow{output, format.size});
    });
}
