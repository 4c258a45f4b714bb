// The part of data movement that other families of algorithms use.
#pragma once

#include "device/core/access.hpp"
#include "host/call.hpp"

namespace rocprim_shim {

// Copies element `indices(i)` of the input to element i of the output, for i below `len`. The indices are not
// checked, and must be in range.
void gather(Call& call, const CopyElement& elements, LoadWord indices, size_t len);

// Transposes `batch` row-major matrices with no gaps, each of `rows` by `columns` elements in the input.
void transpose(Call& call, rocprim_shim_payload elements, size_t batch, size_t rows, size_t columns);

}  // namespace rocprim_shim
