// The functions that the vendors' sorts call on the device.
#pragma once
#include "device/core/key_order.hpp"

namespace rocprim_shim {

// Converts between keys and the codes that the vendor's merge sort compares. Each pass loads and stores
// through this codec, so for integers it leaves out the steps that only floats need.
template <class Code, bool IsFloat>
struct MergeSortCodec {
    KeyOrder<Code> order;

    SHIM_FN Code encode(Code key) const { return IsFloat ? order.encode(key) : key ^ order.flip; }
    SHIM_FN Code decode(Code code) const { return IsFloat ? order.decode(code) : code ^ order.flip; }
};

// Compares codes, with a float's two zeros equal. The order must be total: with any other order, both
// vendors' merge sorts go out of bounds.
template <class Code, bool IsFloat>
struct CodeLess {
    // A float's zeros have this code and the next, whether the sort is ascending or descending.
    static constexpr Code first_zero = all_ones<Code> / 2;

    SHIM_FN bool operator()(Code a, Code b) const {
        const bool counts_as_second_zero = IsFloat && a == first_zero;
        return a + counts_as_second_zero < b;
    }
};

// Gives the begin or the end of each segment, for the vendor's segmented sort.
struct SegmentBound {
    // Null for rows.
    const uint32_t* offsets;
    uint32_t row_stride;
    // 0 to give the begin of a row, or the row's length to give its end.
    uint32_t offset_in_row;

    SHIM_FN int operator()(ptrdiff_t segment) const {
        return int(offsets ? offsets[segment] : uint32_t(segment) * row_stride + offset_in_row);
    }
};

}  // namespace rocprim_shim
