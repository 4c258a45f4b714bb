// Computes: the index of the first element that fails a check, or only whether any element does.
// Method: a grid-stride loop, which a thread leaves after the tile in which it finds a fault. The block then
//   takes the least index that its threads found, and makes one `atomicMin` or raises the alarm. The last
//   block takes the first tile, so a kernel that joins the check to other work can give its first blocks that
//   work.
// Shared memory and barriers: those of one `block_reduce`.
#pragma once
#include "device/block/alarm.hpp"
#include "device/block/collectives.hpp"
#include "device/core/kernel.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

constexpr size_t no_fault = all_ones<size_t>;

// The test divides the elements into `item_count()` items, of which a thread takes `items` at once. A thread
// calls its own copy of the test with rising items, so the test may keep state.
//
// - `suspects(index_of)` gives a mask of the thread's items that may be faulty. That mask can be computed
//   with all the items' loads in flight.
// - `first_fault(item)` gives the index of a suspect's first faulty element, or `no_fault`.
template <class Test>
struct FindFirst {
    static constexpr LaunchShape shape = {};
    Test test;
    // Null, or a word that is all ones before the launch.
    AtomicU64* result;
    Alarm alarm;

    static constexpr size_t tile_len = Test::items * block_threads;

    __device__ void operator()() const {
        Test thread_test = test;
        const size_t len = test.item_count();
        size_t found = no_fault;
        size_t first = (gridDim.x - 1 - blockIdx.x) * tile_len + threadIdx.x;
        for (; first < len && found == no_fault; first += gridDim.x * tile_len) {
            const auto index_of = [&](unsigned k) { return lesser(first + k * block_threads, len - 1); };
            uint32_t suspects = thread_test.suspects(index_of);
#pragma unroll 1
            for (; suspects != 0 && found == no_fault; suspects &= suspects - 1) {
                const size_t item = first + (__ffs(suspects) - 1) * block_threads;
                if (item < len) found = thread_test.first_fault(item);
            }
        }
        const size_t block_first = block_reduce(found, Least{});
        if (threadIdx.x != 0 || block_first == no_fault) return;
        alarm.raise();
        if (result) atomicMin(result, AtomicU64(block_first));
    }
};

}  // namespace rocprim_shim
