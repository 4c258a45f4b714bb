// The algorithms that others are built from.
#pragma once
#include "rocprim_shim/fold.h"
#include "rocprim_shim/sort.h"
#include "support/call.hpp"
#include "support/segments.hpp"

namespace rocprim_shim {

// These use `segments` in place of those in `args`.
void scan(Call& call, const rocprim_shim_fold_args& args, const Segments& segments, const void* initial);
void reduce(Call& call, const rocprim_shim_fold_args& args, const Segments& segments);

namespace sorting {
void sort(Call& call, const rocprim_shim_sort_options& options, rocprim_shim_sort_buffers keys,
          rocprim_shim_sort_buffers values, size_t value_size);
}

}  // namespace rocprim_shim
