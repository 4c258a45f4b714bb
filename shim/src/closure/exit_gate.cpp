// The compilers register exit handlers while they compile, and later handlers run first. So a handler of ours
// cannot be sure to run before theirs. The destructors of the exiting thread's thread-local objects do.
#include "exit_gate.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "host/failure.hpp"

namespace rocprim_shim {
namespace {

// These have no destructors, so they outlast every exit handler.
std::atomic<int> uses{0};
std::atomic<bool> is_exiting{false};
// The child of a `fork` has the count of uses, but not their threads.
std::atomic<pid_t> process_of_uses{0};
// A compiler that meets a fatal error exits by itself, and cannot wait for its own use.
thread_local int uses_by_this_thread = 0;

void wait_for_uses() {
    is_exiting = true;
    while (uses > uses_by_this_thread && process_of_uses == getpid())
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

struct EndOfMainThread {
    ~EndOfMainThread() { wait_for_uses(); }
};

// A library may be loaded by another thread, whose end is not the end of the process.
[[maybe_unused]] const bool watches_main_thread = [] {
    if (syscall(SYS_gettid) != getpid()) return false;
    static thread_local const EndOfMainThread end;
    return true;
}();

}  // namespace

CompilerInUse::CompilerInUse() {
    process_of_uses = getpid();
    ++uses;
    if (is_exiting) {
        --uses;
        stop_if_exiting();
    }
    ++uses_by_this_thread;
}

CompilerInUse::~CompilerInUse() {
    register_exit_handler();
    --uses_by_this_thread;
    --uses;
}

void CompilerInUse::register_exit_handler() const { std::atexit(wait_for_uses); }

void stop_if_exiting() {
    if (!is_exiting) return;
    std::this_thread::sleep_for(std::chrono::seconds(30));
    throw Failure(ROCPRIM_SHIM_RUNTIME_ERROR, "a closure cannot be compiled while the process exits");
}

}  // namespace rocprim_shim
