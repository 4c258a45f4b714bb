// Making the plan of a segmented sort. These are in segments.cpp.
#pragma once
#include "device/sort/plan.hpp"
#include "host/call.hpp"
#include "rocprim_shim/segments.h"

namespace rocprim_shim {

inline BinSizes bins_of(const rocprim_shim_plan& plan) { return bit_cast<BinSizes>(plan.bins); }

// Counts the entries of each bin, into device memory.
void count_bins(Call& call, const uint32_t* begins, const uint32_t* ends, size_t count, BinSizes* sizes);

// Writes the entries of a plan that has its bins' sizes.
void fill_plan(Call& call, const Segments& segments, const rocprim_shim_plan& plan);

}  // namespace rocprim_shim
