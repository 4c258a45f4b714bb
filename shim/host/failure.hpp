// Inside the shim, a call fails by throwing `Failure`. `guarded` turns the exception into a status
// for the C ABI.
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
    // Clear the runtime's last error, which would otherwise fail the caller's next vendor call half-way.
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

// Sets up the calling thread for one call. While a `ThreadState` lives, `device` is current and no stale
// error is pending. The thread may also wait or allocate while another stream is under graph capture.
class ThreadState {
public:
    explicit ThreadState(int device);
    ThreadState(const ThreadState&) = delete;
    ~ThreadState();

private:
    // Negative if the device was current already.
    int previous_device_ = -1;
    void* previous_context_ = nullptr;
    GPU(StreamCaptureMode) capture_mode_;
    bool is_relaxed_;
};

template <class Body>
rocprim_shim_status on_device(int device, Body body) noexcept {
    return guarded([&] {
        const ThreadState state(device);
        body();
    });
}

inline GPU(Stream_t) stream_of(rocprim_shim_queue queue) { return static_cast<GPU(Stream_t)>(queue.stream); }

}  // namespace rocprim_shim
