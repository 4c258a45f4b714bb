// The plan of a segmented sort.
#pragma once
#include "device/block/segment_plan.hpp"
#include "host/call.hpp"
#include "rocprim_shim/segments.h"

namespace rocprim_shim {

inline BinSizes bins_of(const rocprim_shim_plan& plan) { return bit_cast<BinSizes>(plan.bins); }

// A segment plan whose bin sizes only the device knows.
struct DevicePlan {
    const BinSizes* sizes;
    const PlanEntry* entries;
};

// Makes the plan in the scratch, with no wait. The segments must have offsets.
DevicePlan plan_on_device(Call& call, const Segments& segments);

}  // namespace rocprim_shim
