// The first element that passes a test, for the checks that the host waits for.
#pragma once
#include "map.hpp"

namespace rocprim_shim::kernels {

struct NoteFirst {
    unsigned long long* first;
    __device__ void operator()(size_t i, bool found) const {
        if (found) atomicMin(first, static_cast<unsigned long long>(i));
    }
};

// Sets the host's `result` to the first i below `len` that passes `test`, or to SIZE_MAX. Waits.
template <class Test>
void find_first(Call& call, size_t len, Test test, size_t* result) {
    auto* first = call.take<unsigned long long>(1);
    call.set(first, 0xFF, sizeof *first);
    map(call, len, test, NoteFirst{first});
    call.copy_and_wait(result, first, sizeof *result, GPU(MemcpyDeviceToHost));
}

// How many of the `len` ranks from `begin` on are below `rank`; or with `upper`, not above it. It stays in
// the range whatever their order.
template <class Ranks>
__device__ size_t count_before(const Ranks& ranks, size_t begin, size_t len, uint64_t rank, bool upper) {
    size_t low = 0;
    while (low < len) {
        const size_t middle = (low + len) / 2;
        const uint64_t there = ranks(begin + middle);
        if (there < rank || (upper && there == rank))
            low = middle + 1;
        else
            len = middle;
    }
    return low;
}

}  // namespace rocprim_shim::kernels
