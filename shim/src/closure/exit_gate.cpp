// The compilers register exit handlers while they compile, and the handlers registered last run first. So our
// own exit handler cannot be sure to run before the compilers' handlers. The destructors of the exiting
// thread's thread-local objects do run before every handler, so the main thread waits in such a destructor.
#include "src/closure/exit_gate.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "host/failure.hpp"

namespace rocprim_shim {
namespace {

// These variables have no destructors, so they outlast every exit handler.
std::atomic<int> uses{0};
std::atomic<bool> is_exiting{false};
// The process that `uses` belongs to. The child of a `fork` inherits the count, but not the
// compiling threads.
std::atomic<pid_t> process_of_uses{0};
// A compiler that meets a fatal error calls `exit` itself. That thread must not wait for its own use to end.
thread_local int uses_by_this_thread = 0;

void wait_for_uses() {
    is_exiting = true;
    while (uses > uses_by_this_thread && process_of_uses == getpid())
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

struct EndOfMainThread {
    ~EndOfMainThread() { wait_for_uses(); }
};

// Only the main thread is watched. Another thread may be the one that loads this library, and that thread's
// end is not the end of the process.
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
