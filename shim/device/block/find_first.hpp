// Computes: the index of the first element that fails a check, or only whether any element does.
// Method: a grid-stride loop, which a thread leaves after the tile in which it finds a fault. The block then
//   takes the least index that its threads found, and makes one `atomicMin` or raises the alarm.
// Shared memory and barriers: those of one `block_reduce`.
#pragma once
#include "device/block/alarm.hpp"
#include "device/block/collectives.hpp"
#include "device/core/map.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

// A thread calls its own copy of the test with rising indices, so the test may keep state. The test is called
// only for its `suspects`, which is a mask of the thread's items that may be faulty. That mask can be
// computed with all the items' loads in flight.
template <class Test>
struct FindFirst {
    static constexpr LaunchShape shape = {};
    size_t len;
    Test is_faulty;
    // Null, or a word that is all ones before the launch.
    AtomicU64* result;
    Alarm alarm;

    static constexpr size_t none = all_ones<size_t>;

    __device__ void operator()() const {
        Test thread_test = is_faulty;
        size_t found = none;
        size_t first = size_t(blockIdx.x) * map_tile + threadIdx.x;
        for (; first < len && found == none; first += size_t(gridDim.x) * map_tile) {
            const auto index_of = [&](unsigned k) { return lesser(first + k * block_threads, len - 1); };
            uint32_t suspects = thread_test.suspects(index_of);
#pragma unroll 1
            for (; suspects != 0 && found == none; suspects &= suspects - 1) {
                const size_t i = index_of(__ffs(suspects) - 1);
                if (thread_test(i)) found = i;
            }
        }
        const size_t block_first = block_reduce(found, Least{});
        if (threadIdx.x != 0 || block_first == none) return;
        alarm.raise();
        if (result) atomicMin(result, AtomicU64(block_first));
    }
};

}  // namespace rocprim_shim
