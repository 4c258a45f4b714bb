// How a call fails inside the shim. `guarded` turns the exception into a status.
#pragma once
#include <stdexcept>
#include <string>

#include "platform.hpp"
#include "rocprim_shim/common.h"

namespace rocprim_shim {

struct Failure : std::runtime_error {
    rocprim_shim_status status;
    Failure(rocprim_shim_status status, const std::string& why) : std::runtime_error(why), status(status) {}
};

inline void check(GPU(Error_t) error) {
    if (error == GPU(Success)) return;
    // Left in place, the error would fail the caller's next vendor call half-way.
    static_cast<void>(GPU(GetLastError)());
    throw Failure(
        error == GPU(ErrorMemoryAllocation) ? ROCPRIM_SHIM_OUT_OF_MEMORY : ROCPRIM_SHIM_RUNTIME_ERROR,
        std::string(GPU(GetErrorString)(error)) + " (error " + std::to_string(int(error)) + ")");
}

inline void require(bool holds, const char* otherwise) {
    if (!holds) throw Failure(ROCPRIM_SHIM_INVALID_ARGUMENT, otherwise);
}

// Keeps the text for rocprim_shim_last_error.
void remember_failure(const char* why) noexcept;

template <class Body>
rocprim_shim_status guarded(Body body) noexcept {
    try {
        body();
        return ROCPRIM_SHIM_OK;
    } catch (const Failure& failure) {
        remember_failure(failure.what());
        return failure.status;
    } catch (const std::exception& other) {
        remember_failure(other.what());
        return ROCPRIM_SHIM_RUNTIME_ERROR;
    }
}

// Runs `body` with `device` current and no stale error pending.
template <class Body>
rocprim_shim_status on_device(int device, Body body) noexcept {
    struct Restore {
        int device = -1;
        ~Restore() {
            if (device >= 0) static_cast<void>(GPU(SetDevice)(device));
        }
    };
    return guarded([&] {
        static_cast<void>(GPU(GetLastError)());
        Restore restore;
        int current = 0;
        check(GPU(GetDevice)(&current));
        if (current != device) {
            check(GPU(SetDevice)(device));
            restore.device = current;
        }
        body();
    });
}

inline GPU(Stream_t) stream_of(rocprim_shim_queue queue) { return static_cast<GPU(Stream_t)>(queue.stream); }

}  // namespace rocprim_shim
