// The plan of a segmented sort, as the C ABI passes it.
#pragma once
#include "device/block/segment_plan.hpp"
#include "rocprim_shim/segments.h"

namespace rocprim_shim {

inline BinSizes bins_of(const rocprim_shim_plan& plan) { return bit_cast<BinSizes>(plan.bins); }

}  // namespace rocprim_shim
