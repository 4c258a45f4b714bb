// A mode for memory checkers, in which each part of the scratch is an allocation of its own.
#include <atomic>

#include "call.hpp"
#include "rocprim_shim/runtime.h"

namespace {
std::atomic<bool> is_wanted = false;
}  // namespace

// The mode is off under graph capture, because the graph would outlive the allocations.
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

void rocprim_shim_keep_scratch_apart(bool is_apart) { is_wanted = is_apart; }
