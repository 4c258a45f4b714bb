// Two results that are derived from the offsets of the runs of equal keys: the length of each run, and the
// number of runs in each segment.
#pragma once

#include "device/core/access.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// Computes: the length of each run, from the runs' offsets. Only the device knows the number of runs.
// Method: a grid-stride loop.
// Shared memory and barriers: none.
struct WriteRunLengths {
    static constexpr LaunchShape shape = {};
    Segments runs;
    // The last run of a segment ends where the segment ends. The next run may begin later, after a gap.
    Segments segments;
    StoreWord lengths;

    __device__ void operator()() const {
        const size_t count = runs.true_count();
        size_t segment = 0;
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < count; i += gridDim.x * block_threads) {
            segment = segments.first_ending_after(runs.begin(i), segment);
            lengths(i, lesser(runs.end(i), segments.end(segment)) - runs.begin(i));
        }
    }
};

// A `ForEach` body over the segments, which writes the number of runs in each segment.
struct CountRunsInSegment {
    Segments runs;
    Segments segments;
    StoreWord counts;

    __device__ void operator()(size_t segment) const {
        const auto runs_before = [&](size_t position) {
            return lower_bound(LoadFrom<uint32_t>{runs.begins}, runs.true_count(), position);
        };
        counts(segment, runs_before(segments.end(segment)) - runs_before(segments.begin(segment)));
    }
};

}  // namespace rocprim_shim
