// FlashInfer's top-k of rows, sorted and repeatable.
#include "../call.hpp"

#ifdef WITH_FLASHINFER
#include <cuda_bf16.h>

#include <flashinfer/math.cuh>
#include <flashinfer/topk.cuh>

extern "C" int flashinfer_top(Call& c) {
    using namespace flashinfer::sampling;
    // It sorts no more results than this.
    constexpr size_t max_k = 2048;
    // The blocks of a row hold it in shared memory and wait for each other, so all must fit the GPU at once.
    constexpr size_t max_row_len = 1 << 22;
    // For the states of its groups of blocks, which start as zeros.
    constexpr size_t state_bytes = 8 << 20;
    const size_t row_len = c.len / c.segments;
    if (c.k > max_k || row_len > max_row_len) return no_such_type;
    c.temp_bytes = state_bytes;
    return with_logit_type<__nv_bfloat16>(c, [&](auto key) {
        using Key = decltype(key);
        if (!c.temp) return cudaSuccess;
        const Typed<Key> b(c);
        return TopKDispatch<Key, int>(const_cast<Key*>(b.in), static_cast<int*>(c.second_output), b.out,
                                      uint32_t(c.segments), uint32_t(c.k), uint32_t(row_len),
                                      static_cast<RadixRowState*>(c.temp), true, true, TopKTieBreak::None,
                                      cudaStream_t(c.stream));
    });
}
#else
extern "C" int flashinfer_top(Call&) { return no_such_type; }
#endif
