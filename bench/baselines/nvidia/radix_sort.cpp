// CUB's radix sort, with 32-bit lengths, for which it is quickest.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub/device/device_radix_sort.cuh>

#include "../call.hpp"

extern "C" int baseline_radix_sort(Call& c) {
    const auto sort = [&](auto key) {
        const Typed<decltype(key)> b(c);
        const auto stream = cudaStream_t(c.stream);
        const int len = int(c.len), bits = 8 * sizeof key;
        using Sort = cub::DeviceRadixSort;
        if (c.descending)
            return b.values_in
                       ? Sort::SortPairsDescending(c.temp, c.temp_bytes, b.in, b.out, b.values_in,
                                                   b.values_out, len, 0, bits, stream)
                       : Sort::SortKeysDescending(c.temp, c.temp_bytes, b.in, b.out, len, 0, bits, stream);
        return b.values_in ? Sort::SortPairs(c.temp, c.temp_bytes, b.in, b.out, b.values_in, b.values_out,
                                             len, 0, bits, stream)
                           : Sort::SortKeys(c.temp, c.temp_bytes, b.in, b.out, len, 0, bits, stream);
    };
    return std::strcmp(c.type, "u16") == 0 ? sort(uint16_t{})
                                           : with_common_type<__half, __nv_bfloat16>(c, sort);
}
