// Compaction in two passes: a bitmap marks some elements, and those elements are then copied together.
//
// A bitmap that these functions return lies in the scratch, and its counts have been scanned. A bitmap covers
// at most `segment_limit` elements.
#pragma once

#include "device/block/compact.hpp"
#include "device/core/segments.hpp"
#include "host/arguments.hpp"
#include "host/call.hpp"

namespace rocprim_shim {

// Marks the numbers whose comparison with the scalar has one of the `passing` outcomes.
Bitmap mark_matches(Call& call, const Numbers& numbers, uint32_t passing, uint64_t scalar);

// Marks the first key of each run. If `segments` is not null, each segment starts a run, and a key outside
// the segments is in no run.
Bitmap mark_run_heads(Call& call, const Numbers& keys, bool nans_are_equal = false,
                      const Segments* segments = nullptr);

// Writes the outputs for the marked elements. With `takes_rejected` it writes the unmarked elements instead,
// starting where the marked elements end in the output. The bitmap must not be empty.
void compact(Call& call, const Bitmap& bitmap, const SelectionOutputs& outputs, bool takes_rejected = false);

// The runs among `len` keys, as segments. `compact` must have written their offsets and count to `outputs`.
Segments runs_in(const SelectionOutputs& outputs, size_t len);

// The runs of equal keys, as segments whose offsets and count lie in the scratch. If `run_keys` has an
// output, that output gets the key of each run.
Segments find_runs(Call& call, const Numbers& keys, bool nans_are_equal, const RunKeys& run_keys = {});

}  // namespace rocprim_shim
