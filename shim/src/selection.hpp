// What other algorithms take from select.cpp.
#pragma once
#include "device/core/segments.hpp"
#include "device/select/bitmap.hpp"
#include "device/select/runs.hpp"
#include "host/call.hpp"
#include "rocprim_shim/select.h"

namespace rocprim_shim {

struct SelectJob : rocprim_shim_select_args {
    // These are for runs, as in `rocprim_shim_runs_args`.
    bool nans_are_equal;
    const rocprim_shim_segments* segments;
    rocprim_shim_results runs_per_segment;
};

void select_elements(Call& call, SelectJob job);

// A bitmap of the NaNs, with its counts scanned. It lies in scratch.
Bitmap find_nans(Call& call, const void* keys, Format format, size_t len);

// A bitmap of the first key of each run, with its counts scanned. It lies in scratch.
Bitmap find_run_heads(Call& call, rocprim_shim_numbers keys);

// The runs, as segments whose offsets and count lie in scratch. If `run_keys` has an output, it gets their
// keys.
Segments find_runs(Call& call, rocprim_shim_numbers keys, const RunKeys& run_keys = {});

}  // namespace rocprim_shim
