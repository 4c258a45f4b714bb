// Computes: the first element that is at fault, for the checks that the host waits for.
// Method: a grid-stride loop, which a thread leaves after the tile in which it finds a fault. The block then
//   takes the least of those, and makes one atomic.
// Shared memory and barriers: those of one `block_reduce`.
#pragma once
#include "device/core/access.hpp"
#include "device/core/block.hpp"
#include "device/core/map.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// A thread calls its own copy of the test with rising indices, so the test may keep state.
template <class Test>
struct FindFirst {
    static constexpr LaunchShape shape = {};
    size_t len;
    Test is_faulty;
    // All ones, at the start.
    AtomicU64* result;

    static constexpr size_t none = all_ones<size_t>;

    __device__ void operator()() const {
        Test thread_test = is_faulty;
        size_t found = none;
        size_t first = size_t(blockIdx.x) * map_tile + threadIdx.x;
        for (; first < len && found == none; first += size_t(gridDim.x) * map_tile) {
#pragma unroll
            for (unsigned k = 0; k < tuning::map_items; ++k) {
                const size_t i = first + k * block_threads;
                if (i < len && thread_test(i)) found = lesser(found, i);
            }
        }
        const size_t block_first = block_reduce(found, Least{});
        if (threadIdx.x == 0 && block_first != none) atomicMin(result, AtomicU64(block_first));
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
        if (i == 0) return false;
        // With a choice of size for each key, nvcc makes dozens of copies of the caller's loop.
        uint64_t keys[2] = {};
        ranks.keys.load_items([&](unsigned k) { return i - 1 + k; }, keys);
        if (ranks.of_key(keys[0]) <= ranks.of_key(keys[1])) return false;
        segment = segments.first_ending_after(i, segment);
        return segments.begin(segment) < i;
    }
};

}  // namespace rocprim_shim
