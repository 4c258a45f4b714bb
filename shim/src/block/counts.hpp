// Running sums of counts, with which kernels turn a histogram into positions.
#pragma once

#include "host/call.hpp"

namespace rocprim_shim {

// Replaces counts by their inclusive running sums, which wrap.
void sum_counts(Call& call, uint32_t* counts, size_t len);

}  // namespace rocprim_shim
