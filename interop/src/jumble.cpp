// A program's own kernel, in HIP or CUDA.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

#include <cstdint>

__global__ void multiply(uint32_t* data, uint32_t len, uint32_t factor) {
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < len) data[i] *= factor;
}

// Gives the runtime's error code.
extern "C" int jumble(uint32_t* data, uint32_t len, uint32_t factor, void* stream) {
    multiply<<<len / 256 + 1, 256, 0, static_cast<GPU(Stream_t)>(stream)>>>(data, len, factor);
    return GPU(GetLastError)();
}
