// Filling device memory with copies of a value.
#pragma once

#include "host/call.hpp"

namespace rocprim_shim {

// Writes `len` copies of the host's `value`, which has `size` bytes.
void fill(Call& call, char* to, size_t len, const char* value, size_t size);

// Copies `bytes` between any two addresses that a kernel can reach.
void copy_by_kernel(Call& call, void* to, const void* from, size_t bytes);

}  // namespace rocprim_shim
