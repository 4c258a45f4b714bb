// What the calls by key take from selection.
#pragma once
#include "kernels/compact.hpp"
#include "rocprim_shim/select.h"
#include "support/segments.hpp"

namespace rocprim_shim {

// Marks what passes the test, and sums the counts. The marks lie in scratch.
kernels::Marks mark(Call& call, const rocprim_shim_select_args& args);

// With `as_runs`, it gives the stretches that the selected elements start. They lie in scratch.
Segments select(Call& call, const rocprim_shim_select_args& args, bool as_runs);

}  // namespace rocprim_shim
