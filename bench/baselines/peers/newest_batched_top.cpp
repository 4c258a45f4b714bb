// The newest CUB's unsorted top-k of short rows, for `f32`.
#include "../call.hpp"

#ifdef WITH_NEWEST_CUB
#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>
#include <cuda/stream>

namespace {

// The call must know a bound on the rows' length at compile time, and is quickest with a tight bound.
template <int MostRowLen>
int top_of_rows(Call& c) {
    namespace execution = cuda::execution;
    const auto unsorted =
        execution::require(execution::determinism::not_guaranteed, execution::tie_break::unspecified,
                           execution::output_ordering::unsorted);
    const cuda::std::execution::env environment{cuda::stream_ref(cudaStream_t(c.stream)), unsorted};
    const auto bounded = [](int number) {
        return cuda::args::immediate{number, cuda::args::bounds<1, MostRowLen>()};
    };
    const auto rows = [](auto* data, int len) {
        return cuda::make_strided_iterator(cuda::make_counting_iterator(data), len);
    };
    const Typed<float> b(c);
    const auto row_len = int(c.len / c.segments);
    const auto k = int(c.k);
    const auto indices = cuda::make_constant_iterator(cuda::make_counting_iterator(uint32_t(0)));
    return cub::DeviceBatchedTopK::MaxPairs(c.temp, c.temp_bytes, rows(b.in, row_len), rows(b.out, k),
                                            indices, rows(b.values_out, k), bounded(row_len), bounded(k),
                                            cuda::args::immediate{int64_t(c.segments)}, environment);
}

}  // namespace

extern "C" int newest_batched_top(Call& c) {
    if (std::strcmp(c.type, "f32") != 0) return no_such_type;
    const size_t row_len = c.len / c.segments;
    if (row_len <= 256) return top_of_rows<256>(c);
    if (row_len <= 1024) return top_of_rows<1024>(c);
    return row_len <= 4096 ? top_of_rows<4096>(c) : no_such_type;
}
#else
extern "C" int newest_batched_top(Call&) { return no_such_type; }
#endif
