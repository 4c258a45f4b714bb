// The newest CUB's scan and sum within segments, of `u32`, and its top-k.
#include "../call.hpp"

#ifdef WITH_NEWEST_CUB
#include <cuda_bf16.h>

#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/iterator>
#include <cuda/stream>

extern "C" int newest_segmented_scan(Call& c) {
    const Typed<uint32_t> b(c);
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
        c.temp, c.temp_bytes, b.in, b.out, c.offsets, c.offsets + 1, int(c.segments), cudaStream_t(c.stream));
}

extern "C" int newest_segmented_sum(Call& c) {
    const Typed<uint32_t> b(c);
    return cub::DeviceSegmentedReduce::Sum(c.temp, c.temp_bytes, b.in, b.out, int(c.segments), c.offsets,
                                           c.offsets + 1, cudaStream_t(c.stream));
}

// It takes one row, and leaves the results unsorted.
extern "C" int newest_top(Call& c) {
    if (c.segments != 1) return no_such_type;
    namespace execution = cuda::execution;
    const auto unsorted =
        execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted);
    const cuda::std::execution::env environment{cuda::stream_ref(cudaStream_t(c.stream)), unsorted};
    return with_logit_type<__nv_bfloat16>(c, [&](auto key) {
        const Typed<decltype(key)> b(c);
        return cub::DeviceTopK::MaxPairs(c.temp, c.temp_bytes, b.in, b.out,
                                         cuda::counting_iterator<uint32_t>(0), b.values_out, int(c.len),
                                         int(c.k), environment);
    });
}
#else
extern "C" int newest_segmented_scan(Call&) { return no_such_type; }
extern "C" int newest_segmented_sum(Call&) { return no_such_type; }
extern "C" int newest_top(Call&) { return no_such_type; }
#endif
