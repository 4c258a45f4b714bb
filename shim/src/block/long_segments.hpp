// Finding the long segments on the device.
#pragma once
#include "device/block/long_segments.hpp"
#include "host/call.hpp"

namespace rocprim_shim {

// Lists, in the scratch, the segments of more than `longest_short` elements.
LongSegments list_long_segments(Call& call, const Segments& segments, size_t longest_short);

}  // namespace rocprim_shim
