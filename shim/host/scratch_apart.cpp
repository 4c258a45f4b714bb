// The parts of the scratch as allocations of their own, for memory checkers.
#include <atomic>

#include "call.hpp"
#include "rocprim_shim/runtime.h"

namespace {
std::atomic<bool> is_wanted = false;
}  // namespace

// A graph would outlive the allocations.
bool rocprim_shim::keeps_scratch_apart(GPU(Stream_t) stream) { return is_wanted && !is_capturing(stream); }

std::shared_ptr<void> rocprim_shim::allocate_apart(GPU(Stream_t) stream, size_t bytes) {
    void* part = nullptr;
    check(GPU(Malloc)(&part, bytes));
    const auto free_part = [stream](void* address) {
        static_cast<void>(wait_for_stream(stream));
        static_cast<void>(GPU(Free)(address));
    };
    return {part, free_part};
}

void rocprim_shim_keep_scratch_apart(int32_t is_apart) { is_wanted = is_apart != 0; }
