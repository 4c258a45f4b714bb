// The functions of the device library that HIP 7.2's hip_fp16.h calls. Clang 22 declares them, and clang 23
// does not.
#pragma once

typedef _Float16 __2f16 __attribute__((ext_vector_type(2)));
typedef short __2i16 __attribute__((ext_vector_type(2)));

#define OCML extern "C" __attribute__((device))
#define OCML_UNARY(name)                         \
    OCML _Float16 __ocml_##name##_f16(_Float16); \
    OCML __2f16 __ocml_##name##_2f16(__2f16);

OCML_UNARY(cos)
OCML_UNARY(exp)
OCML_UNARY(exp10)
OCML_UNARY(exp2)
OCML_UNARY(log)
OCML_UNARY(log10)
OCML_UNARY(log2)
OCML_UNARY(rsqrt)
OCML_UNARY(sin)
OCML_UNARY(sqrt)
OCML _Float16 __ocml_fma_f16(_Float16, _Float16, _Float16);
OCML __2f16 __ocml_fma_2f16(__2f16, __2f16, __2f16);
OCML _Float16 __ocml_fmax_f16(_Float16, _Float16);
OCML _Float16 __ocml_fmin_f16(_Float16, _Float16);
OCML __2i16 __ocml_isinf_2f16(__2f16);
OCML float __ockl_fdot2(__2f16, __2f16, float, bool);

#undef OCML_UNARY
#undef OCML
