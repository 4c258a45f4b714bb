// Two results that are derived from the offsets of the runs of equal keys: the length of each run, and the
// number of runs in each segment.
#pragma once

#include "device/core/access.hpp"
#include "device/core/map.hpp"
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
        for (size_t first = blockIdx.x * map_tile + threadIdx.x; first < count;
             first += gridDim.x * map_tile) {
            uint32_t begins[tuning::map_items];
            uint32_t ends[tuning::map_items];
#pragma unroll
            for (unsigned k = 0; k < tuning::map_items; ++k) {
                begins[k] = runs.begins[lesser(first + k * block_threads, count - 1)];
                ends[k] = runs.ends[lesser(first + k * block_threads, count - 1)];
            }
#pragma unroll
            for (unsigned k = 0; k < tuning::map_items; ++k) {
                if (first + k * block_threads >= count) continue;
                if (segments.count > 1) segment = segments.first_ending_after(begins[k], segment);
                lengths(first + k * block_threads,
                        lesser<size_t>(ends[k], segments.end(segment)) - begins[k]);
            }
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
