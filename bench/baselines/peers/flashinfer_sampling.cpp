// FlashInfer's samplers, with their kernels chained as its Python layer chains them. That layer first
// converts other logits to floats.
//
// The tokens go to `second_output`. `offsets` is null or each row's k. With that null and a k of 0, top-k is
// off.
#include "../call.hpp"

#ifdef WITH_FLASHINFER
#include <cuda_bf16.h>

#include <flashinfer/air_top_p.cuh>
#include <flashinfer/sampling.cuh>
#include <flashinfer/topk.cuh>

namespace {

using namespace flashinfer::sampling;

// src/gpu/sample.rs has the same.
constexpr float temperature = 0.8f;
constexpr float top_p = 0.9f;

// A thread converts four.
__global__ void convert_to_floats(const __nv_bfloat162* input, float4* output, size_t count) {
    const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const float2 low = __bfloat1622float2(input[2 * i]);
    const float2 high = __bfloat1622float2(input[2 * i + 1]);
    output[i] = {low.x, low.y, high.x, high.y};
}

// Turns each row's token among its top k into the token's position in the whole row.
__global__ void look_up(int* tokens, const int* positions, uint32_t rows, uint32_t k) {
    const uint32_t row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) tokens[row] = positions[row * k + tokens[row]];
}

// The steps of a sampler. Each does nothing once a step has failed.
class Steps {
public:
    static constexpr size_t workspace_bytes = 8 << 20;
    static size_t temp_bytes(const Call& c) {
        return 5 * c.len * sizeof(float) + 3 * workspace_bytes + c.segments;
    }

    explicit Steps(const Call& c)
        : c_(c),
          stream_(cudaStream_t(c.stream)),
          rows_(uint32_t(c.segments)),
          row_len_(uint32_t(c.len / c.segments)),
          next_(static_cast<char*>(c.temp)) {
        // The rounds of rejection depend on the draws, so each call has new ones.
        static uint64_t calls = 0;
        counter_ = 64 * ++calls;
    }

    cudaError_t status() const { return status_; }

    float* floats(const void* logits) {
        if (std::strcmp(c_.type, "f32") == 0) return static_cast<float*>(const_cast<void*>(logits));
        float* const converted = take<float>(len());
        const auto* const pairs = static_cast<const __nv_bfloat162*>(logits);
        // Both buffers have room for a whole last four.
        const size_t fours = (len() + 3) / 4;
        convert_to_floats<<<unsigned(fours / 256 + 1), 256, 0, stream_>>>(
            pairs, reinterpret_cast<float4*>(converted), fours);
        return converted;
    }

    float* softmax(float* logits) {
        float* const probabilities = take<float>(len());
        run([&] {
            return OnlineSoftmax<float>(logits, probabilities, rows_, row_len_, nullptr, temperature,
                                        take<char>(workspace_bytes), workspace_bytes, /*enable_pdl=*/true,
                                        stream_);
        });
        return probabilities;
    }

    // Later steps have rows of k logits. `positions` says where each came from.
    void* keep_top_k(int*& positions) {
        positions = take<int>(rows_ * c_.k);
        void* const kept = take<float>(rows_ * c_.k);
        run([&] {
            return cudaError_t(with_logit_type<__nv_bfloat16>(c_, [&](auto logit) {
                using T = decltype(logit);
                return TopKDispatch<T, int>(static_cast<T*>(const_cast<void*>(c_.input)), positions,
                                            static_cast<T*>(kept), rows_, uint32_t(c_.k), row_len_,
                                            row_states(), true, true, TopKTieBreak::None, stream_);
            }));
        });
        row_len_ = uint32_t(c_.k);
        return kept;
    }

    void find_positions(const int* positions) {
        look_up<<<rows_ / 256 + 1, 256, 0, stream_>>>(tokens(), positions, rows_, row_len_);
    }

    float* mask_past_top_k(float* logits) {
        float* const masked = take<float>(len());
        run([&] {
            return RadixTopKMaskLogitsMultiCTA<float, int>(logits, masked, each_k(), rows_, uint32_t(c_.k),
                                                           row_len_, row_states(), stream_);
        });
        return masked;
    }

    float* keep_top_p(float* probabilities) {
        float* const kept = take<float>(len());
        void* const workspace = take<char>(len() * sizeof(float) + workspace_bytes);
        run([&] {
            return air_top_p::AirTopPRenormProb<false, float>(probabilities, kept, nullptr, rows_, top_p,
                                                              row_len_, workspace, stream_);
        });
        return kept;
    }

    void draw(float* probabilities) {
        run([&] {
            return SamplingFromProb<float, int>(probabilities, tokens(), take<bool>(rows_), nullptr, rows_,
                                                row_len_, true, nullptr, 1, nullptr, counter_, stream_);
        });
    }

    void draw_within_top_p(float* probabilities) {
        run([&] {
            return TopPSamplingFromProb<float, int>(probabilities, tokens(), take<bool>(rows_), nullptr,
                                                    nullptr, rows_, top_p, row_len_, true, nullptr, 1,
                                                    nullptr, counter_, stream_);
        });
    }

    void draw_within_top_k_and_top_p(float* probabilities) {
        run([&] {
            return TopKTopPSamplingFromProb<float, int>(
                probabilities, each_k(), nullptr, tokens(), take<bool>(rows_), nullptr, rows_, int(c_.k),
                top_p, row_len_, true, nullptr, 1, nullptr, counter_, stream_);
        });
    }

private:
    size_t len() const { return size_t(rows_) * row_len_; }
    int* tokens() const { return static_cast<int*>(c_.second_output); }
    int* each_k() const { return const_cast<int*>(c_.offsets); }
    // These start as zeros, and get the same place in every call.
    RadixRowState* row_states() { return reinterpret_cast<RadixRowState*>(take<char>(workspace_bytes)); }

    template <class T>
    T* take(size_t count) {
        constexpr size_t alignment = 256;
        T* const taken = reinterpret_cast<T*>(next_);
        next_ += (count * sizeof(T) + alignment - 1) / alignment * alignment;
        return taken;
    }

    template <class Step>
    void run(Step step) {
        if (status_ == cudaSuccess) status_ = step();
    }

    const Call& c_;
    cudaStream_t stream_;
    uint32_t rows_;
    uint32_t row_len_;
    char* next_;
    uint64_t counter_;
    cudaError_t status_ = cudaSuccess;
};

bool has_top_k(const Call& c) { return c.offsets || c.k != 0; }

template <class Chain>
int sample(Call& c, Chain chain) {
    c.temp_bytes = Steps::temp_bytes(c);
    if (!c.temp) return 0;
    Steps steps(c);
    chain(steps);
    return steps.status();
}

}  // namespace

// A softmax of the whole row, and then rejection sampling.
extern "C" int flashinfer_sample(Call& c) {
    return sample(c, [&](Steps& steps) {
        float* const probabilities = steps.softmax(steps.floats(c.input));
        has_top_k(c) ? steps.draw_within_top_k_and_top_p(probabilities)
                     : steps.draw_within_top_p(probabilities);
    });
}

// With one small k for all rows, only the top k logits reach the softmax. Otherwise the other logits are
// masked.
extern "C" int flashinfer_sample_top_k_first(Call& c) {
    constexpr size_t largest_small_k = 256;
    if (!has_top_k(c)) return no_such_type;
    return sample(c, [&](Steps& steps) {
        if (c.offsets || c.k > largest_small_k)
            return steps.draw_within_top_p(steps.softmax(steps.mask_past_top_k(steps.floats(c.input))));
        int* positions = nullptr;
        steps.draw_within_top_p(steps.softmax(steps.floats(steps.keep_top_k(positions))));
        steps.find_positions(positions);
    });
}

// A radix select finds the cutoff of top-p, with no rejection.
extern "C" int flashinfer_sample_by_air_top_p(Call& c) {
    if (has_top_k(c)) return no_such_type;
    return sample(c,
                  [&](Steps& steps) { steps.draw(steps.keep_top_p(steps.softmax(steps.floats(c.input)))); });
}
#else
extern "C" int flashinfer_sample(Call&) { return no_such_type; }
extern "C" int flashinfer_sample_top_k_first(Call&) { return no_such_type; }
extern "C" int flashinfer_sample_by_air_top_p(Call&) { return no_such_type; }
#endif
