// CUB's scan and reductions.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "../call.hpp"

extern "C" int baseline_inclusive_sum(Call& c) {
    return with_common_type<__half, __nv_bfloat16>(c, [&](auto element) {
        const Typed<decltype(element)> b(c);
        return cub::DeviceScan::InclusiveSum(c.temp, c.temp_bytes, b.in, b.out, int(c.len),
                                             cudaStream_t(c.stream));
    });
}

extern "C" int baseline_sum(Call& c) {
    return with_common_type<__half, __nv_bfloat16>(c, [&](auto element) {
        const Typed<decltype(element)> b(c);
        return cub::DeviceReduce::Sum(c.temp, c.temp_bytes, b.in, b.out, int(c.len), cudaStream_t(c.stream));
    });
}

extern "C" int baseline_argmax(Call& c) {
    return with_common_type<__half, __nv_bfloat16>(c, [&](auto element) {
        const Typed<decltype(element)> b(c);
        return cub::DeviceReduce::ArgMax(c.temp, c.temp_bytes, b.in, b.out, b.values_out, c.len,
                                         cudaStream_t(c.stream));
    });
}
