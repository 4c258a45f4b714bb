// Running a check on the device.
#pragma once
#include "device/block/find_first.hpp"
#include "device/block/tuning.hpp"
#include "host/launch.hpp"

namespace rocprim_shim {

// Looks for an i below `len` for which `is_faulty(i)`, and answers as `verdict` asks.
template <class Test>
void find_first(Call& call, size_t len, Test is_faulty, rocprim_shim_verdict verdict) {
    const size_t blocks = blocks_to_fill(len, map_tile, tuning::find_blocks_per_unit);
    AtomicU64* const first = verdict.first ? call.take<AtomicU64>(1) : nullptr;
    if (first) call.set(first, 0xFF, sizeof *first);
    launch(call, blocks, FindFirst<Test>{len, is_faulty, first, Alarm::at(verdict.alarm)});
    if (first) call.download(verdict.first, first, sizeof *first);
}

}  // namespace rocprim_shim
