// The algorithms that others are built from.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "host/call.hpp"
#include "rocprim_shim/fold.h"

namespace rocprim_shim {

// In scan.cpp. It uses `segments` in place of those in `args`.
void scan(Call& call, rocprim_shim_fold_args args, const Segments& segments, const void* initial);

// In reduce.cpp. The same for a reduction.
void reduce(Call& call, const rocprim_shim_fold_args& args, const Segments& segments);

// In scan.cpp. Replaces counts by their inclusive running sums, which wrap.
void sum_counts(Call& call, uint32_t* counts, size_t len);

// In memory.cpp. Writes `len` copies of the host's `value`, which has `size` bytes.
void fill(Call& call, char* to, size_t len, const char* value, size_t size);

// In permute.cpp. Copies element `indices(i)` of the input to element i of the output, for i below `len`.
void gather(Call& call, const CopyElement& elements, LoadWord indices, size_t len);

}  // namespace rocprim_shim
