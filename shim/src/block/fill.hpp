// Filling device memory with copies of a value.
#pragma once

#include "host/call.hpp"

namespace rocprim_shim {

// Writes `len` copies of the host's `value`, which has `size` bytes.
void fill(Call& call, char* to, size_t len, const char* value, size_t size);

// Copies the words of `size` bytes from the index `*first`, which is in device memory, up to the index `len`.
void copy_from_index(Call& call, void* to, const void* from, size_t len, size_t size, const uint32_t* first);

// Copies `bytes` between any two addresses that a kernel can reach.
void copy_by_kernel(Call& call, void* to, const void* from, size_t bytes);

}  // namespace rocprim_shim
