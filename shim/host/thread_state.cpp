// The runtime's per-thread state, which a call sets on entry and restores on return.
#include "context.hpp"

namespace rocprim_shim {

ThreadState::ThreadState(int device) {
    static_cast<void>(GPU(GetLastError)());
    int current = 0;
    check(GPU(GetDevice)(&current));
    if (current != device) {
        previous_context_ = vendor::current_context();
        check(GPU(SetDevice)(device));
        previous_device_ = current;
    }
    // Unless the mode is relaxed, the runtime refuses to wait or allocate while another stream is being
    // captured, and invalidates that capture. A refused wait would also leave our copy running.
    capture_mode_ = GPU(StreamCaptureModeRelaxed);
    // The exchange fails only if the device has failed, and the call itself will report that failure.
    is_relaxed_ = GPU(ThreadExchangeStreamCaptureMode)(&capture_mode_) == GPU(Success);
}

ThreadState::~ThreadState() {
    if (is_relaxed_) static_cast<void>(GPU(ThreadExchangeStreamCaptureMode)(&capture_mode_));
    if (previous_device_ < 0) return;
    static_cast<void>(guarded([&] { vendor::restore_device(previous_device_, previous_context_); }));
}

}  // namespace rocprim_shim
