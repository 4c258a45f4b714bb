// CUB's merge sort, with 32-bit lengths, for which it is quickest.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub/device/device_merge_sort.cuh>

#include "../call.hpp"

extern "C" int baseline_merge_sort(Call& c) {
    return with_common_type<__half, __nv_bfloat16>(c, [&](auto key) {
        const Typed<decltype(key)> b(c);
        const auto stream = cudaStream_t(c.stream);
        const auto sort = [&](auto before) {
            return b.values_in
                       ? cub::DeviceMergeSort::SortPairsCopy(c.temp, c.temp_bytes, b.in, b.values_in, b.out,
                                                             b.values_out, int(c.len), before, stream)
                       : cub::DeviceMergeSort::StableSortKeysCopy(c.temp, c.temp_bytes, b.in, b.out,
                                                                  int(c.len), before, stream);
        };
        return c.descending ? sort(Greater{}) : sort(Less{});
    });
}
