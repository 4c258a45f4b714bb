// Finds the runs of consecutive equal keys. unique.cpp uses this too, to find the distinct keys after a sort.
#pragma once

#include "host/call.hpp"
#include "rocprim_shim/select.h"

namespace rocprim_shim {

void write_runs(Call& call, rocprim_shim_runs_args args);

}  // namespace rocprim_shim
