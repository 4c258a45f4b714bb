// What the runtime keeps for each thread, which a call sets for itself and then puts back.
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
    // In any other mode, the runtime refuses to wait or allocate while some other stream is being captured,
    // and spoils that capture. A copy would be left running after its failed wait.
    capture_mode_ = GPU(StreamCaptureModeRelaxed);
    // It fails only where the device does, which the call itself will report.
    is_relaxed_ = GPU(ThreadExchangeStreamCaptureMode)(&capture_mode_) == GPU(Success);
}

ThreadState::~ThreadState() {
    if (is_relaxed_) static_cast<void>(GPU(ThreadExchangeStreamCaptureMode)(&capture_mode_));
    if (previous_device_ < 0) return;
    static_cast<void>(guarded([&] { vendor::restore_device(previous_device_, previous_context_); }));
}

}  // namespace rocprim_shim
