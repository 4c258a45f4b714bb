// Computes: the first element that is at fault, for the checks that the host waits for.
// Method: `Map`, whose load is one of the tests here and whose store takes an atomic minimum of the indices.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

struct RecordFirstFault {
    // All ones, at the start.
    AtomicU64* first;

    __device__ void operator()(size_t i, bool is_faulty) const {
        if (is_faulty) atomicMin(first, AtomicU64(i));
    }
};

struct IsOutOfRange {
    LoadInteger indices;
    size_t len;

    __device__ bool operator()(size_t i) const { return indices(i) >= len; }
};

// Whether a key sorts before the one before it in its segment.
struct IsOutOfOrder {
    LoadRank ranks;
    Segments segments;
    // The last one that this thread saw.
    size_t segment = 0;

    __device__ bool operator()(size_t i) {
        if (i == 0 || ranks(i - 1) <= ranks(i)) return false;
        segment = segments.first_ending_after(i, segment);
        return segments.begin(segment) < i;
    }
};

}  // namespace rocprim_shim
