// Compiled before the shim and never linked. It takes a moment, and needs every stage of the GPU compiler.
#include "platform.hpp"

__global__ void trial_kernel(unsigned* out) { *out = threadIdx.x; }
