// Running a check on the device.
#pragma once
#include "device/block/find_first.hpp"
#include "device/block/tuning.hpp"
#include "host/launch.hpp"

namespace rocprim_shim {

// The blocks of a `FindFirst` that runs this test.
template <class Test>
size_t blocks_to_find(const Test& test) {
    return blocks_to_fill(test.item_count(), FindFirst<Test>::tile_len, tuning::find_blocks_per_unit);
}

// Looks for an element that the test finds faulty, and answers as `verdict` asks.
template <class Test>
void find_first(Call& call, const Test& test, rocprim_shim_verdict verdict) {
    AtomicU64* const first = verdict.first ? call.take<AtomicU64>(1) : nullptr;
    if (first) call.set(first, 0xFF, sizeof *first);
    launch(call, blocks_to_find(test), FindFirst<Test>{test, first, Alarm::at(verdict.alarm)});
    if (first) call.download(verdict.first, first, sizeof *first);
}

}  // namespace rocprim_shim
