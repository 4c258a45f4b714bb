// What the calls by key take from select.cpp.
#pragma once
#include "device/core/segments.hpp"
#include "device/select/bitmap.hpp"
#include "host/call.hpp"
#include "rocprim_shim/select.h"

namespace rocprim_shim {

// A bitmap of the first key of each run, with its counts scanned. It lies in scratch.
Bitmap find_run_heads(Call& call, rocprim_shim_numbers keys);

// The runs, as segments whose offsets and count lie in scratch.
Segments find_runs(Call& call, rocprim_shim_numbers keys);

}  // namespace rocprim_shim
