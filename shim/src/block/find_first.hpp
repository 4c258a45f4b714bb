// Running a check on the device, and waiting for its answer.
#pragma once
#include "device/block/find_first.hpp"
#include "device/block/tuning.hpp"
#include "host/launch.hpp"

namespace rocprim_shim {

// Sets the host's `result` to the first i below `len` for which `is_faulty(i)`, or to SIZE_MAX.
template <class Test>
void find_first(Call& call, size_t len, Test is_faulty, size_t* result) {
    AtomicU64* first = call.take<AtomicU64>(1);
    call.set(first, 0xFF, sizeof *first);
    launch(call, blocks_to_fill(len, map_tile, tuning::find_blocks_per_unit),
           FindFirst<Test>{len, is_faulty, first});
    call.download(result, first, sizeof *result);
}

}  // namespace rocprim_shim
