// The algorithms that others are built from.
#pragma once
#include "rocprim_shim/fold.h"
#include "rocprim_shim/segments.h"
#include "support/call.hpp"
#include "support/segments.hpp"

namespace rocprim_shim {

// It uses `segments` in place of those in `args`.
void scan(Call& call, const rocprim_shim_fold_args& args, const Segments& segments, const void* initial);

// Replaces counts by their running sums, which wrap.
void sum_counts(Call& call, uint32_t* counts, size_t len);

// Writes a rocprim_shim_plan_sizes on the device.
void count_bins(Call& call, const uint32_t* begins, const uint32_t* ends, size_t count, uint32_t* bins);
void fill_plan(Call& call, const Segments& segments, const rocprim_shim_plan& plan);

// Whether the stream is under graph capture, so that nothing may wait for it.
bool is_capturing(GPU(Stream_t) stream);

}  // namespace rocprim_shim
