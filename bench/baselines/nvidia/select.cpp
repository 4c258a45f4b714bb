// CUB's select by flags, and its sum by `u32` keys.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "../call.hpp"

extern "C" int baseline_select(Call& c) {
    return with_common_type<__half, __nv_bfloat16>(c, [&](auto element) {
        const Typed<decltype(element)> b(c);
        return cub::DeviceSelect::Flagged(
            c.temp, c.temp_bytes, b.in, static_cast<const uint8_t*>(c.second_input), b.out,
            static_cast<uint64_t*>(c.count_output), c.len, cudaStream_t(c.stream));
    });
}

extern "C" int baseline_sum_by_key(Call& c) {
    return with_common_type<__half, __nv_bfloat16>(c, [&](auto element) {
        const Typed<decltype(element)> b(c);
        return cub::DeviceReduce::ReduceByKey(c.temp, c.temp_bytes, b.values_in, b.values_out, b.in, b.out,
                                              static_cast<uint64_t*>(c.count_output), cuda::std::plus<>{},
                                              int(c.len), cudaStream_t(c.stream));
    });
}
