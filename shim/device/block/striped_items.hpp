// A thread's striped items, in a block whose number of elements is known only at run time and may be far
// below the most.
#pragma once
#include "device/block/collectives.hpp"

namespace rocprim_shim {

// A thread takes this many items between two tests of the length, so that their loads overlap.
constexpr unsigned striped_batch = 2;

// The block has `Threads` threads with up to `Rounds` items each, and `len` elements, which is not 0.
template <unsigned Threads, unsigned Rounds>
struct StripedItems {
    uint32_t len;

    // The index of item k. An item that does not exist repeats the last element.
    __device__ uint32_t clamped(unsigned k) const { return lesser(striped<Threads>(k), len - 1); }

    // Calls `function(k)` for each item that exists, and for the other items of the same batches.
    template <class Function>
    __device__ void for_each_in_batches(Function function) const {
        // The compilers of ROCm 5 do not unroll a loop that counts items in steps of a batch.
        constexpr unsigned batches = divide_up(Rounds, striped_batch);
#pragma unroll
        for (unsigned batch = 0; batch < batches; ++batch) {
            const unsigned first = batch * striped_batch;
            if (first * Threads >= len) break;
#pragma unroll
            for (unsigned k = 0; k < striped_batch; ++k) {
                if (first + k < Rounds) function(first + k);
            }
        }
    }

    // Calls `function(k)` for each item that exists.
    template <class Function>
    __device__ void for_each(Function function) const {
        for_each_in_batches([&](unsigned k) {
            if (striped<Threads>(k) < len) function(k);
        });
    }
};

}  // namespace rocprim_shim
