// FlashInfer's unsorted top-k of rows, in one launch with a cluster of blocks for each row.
#include "../call.hpp"

#ifdef WITH_FLASHINFER
#include <cuda_bf16.h>

#include <flashinfer/fast_topk_clusters_exact.cuh>

// The eight variants have 1, 2, 4 or 8 blocks in a cluster, and room for 4096 or 8192 candidates.
extern "C" int flashinfer_cluster_top(Call& c) {
    const int cluster_blocks = 1 << c.variant % 4;
    const int cached = 4096 << c.variant / 4;
    const auto row_len = int(c.len / c.segments);
    // It is made for the rows of a language model's vocabulary or context.
    if (c.k > 4096 || row_len < 1 << 13 || row_len > 1 << 18) return no_such_type;
    c.temp_bytes = (4 * c.len + 4096 * c.segments) * sizeof(int);
    return with_logit_type<__nv_bfloat16>(c, [&](auto key) {
        if (!c.temp) return cudaSuccess;
        const Typed<decltype(key)> b(c);
        flashinfer::sampling::launch_fast_topk_clusters_exact(
            b.in, static_cast<int*>(c.second_output), b.out, row_len, nullptr, static_cast<int*>(c.temp),
            row_len / cluster_blocks + 64, int(c.segments), row_len, int(c.k), cached, cluster_blocks, false,
            int(c.k), cudaStream_t(c.stream));
        return cudaGetLastError();
    });
}
#else
extern "C" int flashinfer_cluster_top(Call&) { return no_such_type; }
#endif
