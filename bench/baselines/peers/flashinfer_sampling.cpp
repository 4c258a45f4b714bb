// FlashInfer's softmax and sampler, as its Python layer chains them. That first converts other logits to
// floats.
#include "../call.hpp"

#ifdef WITH_FLASHINFER
#include <cuda_bf16.h>

#include <flashinfer/sampling.cuh>

namespace {

// src/gpu/sample.rs has the same.
constexpr float temperature = 0.8f;
constexpr float top_p = 0.9f;

// A thread converts four.
__global__ void to_floats(const __nv_bfloat162* input, float4* output, size_t count) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const float2 low = __bfloat1622float2(input[2 * i]);
    const float2 high = __bfloat1622float2(input[2 * i + 1]);
    output[i] = {low.x, low.y, high.x, high.y};
}

}  // namespace

// The tokens go to `second_output`. `offsets` is null or each row's k. With that null and a k of 0, top-k is
// off.
extern "C" int flashinfer_sample(Call& c) {
    using namespace flashinfer::sampling;
    constexpr size_t workspace_bytes = 8 << 20;
    c.temp_bytes = 2 * c.len * sizeof(float) + workspace_bytes + c.segments;
    if (!c.temp) return 0;
    const auto stream = cudaStream_t(c.stream);
    const auto rows = uint32_t(c.segments);
    const auto row_len = uint32_t(c.len / c.segments);
    float* const probabilities = static_cast<float*>(c.temp);
    float* logits = probabilities + c.len;
    char* const workspace = reinterpret_cast<char*>(logits + c.len);
    bool* const is_valid = reinterpret_cast<bool*>(workspace + workspace_bytes);
    if (std::strcmp(c.type, "bf16") == 0)
        to_floats<<<unsigned(c.len / 1024 + 1), 256, 0, stream>>>(
            static_cast<const __nv_bfloat162*>(c.input), reinterpret_cast<float4*>(logits), c.len / 4);
    else
        logits = static_cast<float*>(const_cast<void*>(c.input));
    const cudaError_t status = OnlineSoftmax<float>(logits, probabilities, rows, row_len, nullptr,
                                                    temperature, workspace, workspace_bytes, false, stream);
    if (status != cudaSuccess) return status;

    // Its rounds of rejection depend on the draws, so each call has new ones.
    static uint64_t counter = 0;
    counter += 64;
    int* const tokens = static_cast<int*>(c.second_output);
    if (!c.offsets && c.k == 0)
        return TopPSamplingFromProb<float, int>(probabilities, tokens, is_valid, nullptr, nullptr, rows,
                                                top_p, row_len, true, nullptr, 1, nullptr, counter, stream);
    return TopKTopPSamplingFromProb<float, int>(probabilities, const_cast<int*>(c.offsets), nullptr, tokens,
                                                is_valid, nullptr, rows, int(c.k), top_p, row_len, true,
                                                nullptr, 1, nullptr, counter, stream);
}
#else
extern "C" int flashinfer_sample(Call&) { return no_such_type; }
#endif
