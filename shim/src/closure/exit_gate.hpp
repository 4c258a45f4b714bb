// Keeps the end of the process from destroying the run-time compiler under a thread that is using it.
#pragma once

namespace rocprim_shim {

// Marks a use of the compiler. A process that exits waits for each use to end, and lets no other begin.
class CompilerInUse {
public:
    CompilerInUse();
    CompilerInUse(const CompilerInUse&) = delete;
    ~CompilerInUse();

    // For an exit from a thread other than the main one. That exit then waits before it runs the handlers
    // that the compiler has registered so far.
    void register_exit_handler() const;
};

// If the process is exiting, this holds the thread until the process has gone, so that the thread does not go
// on to a GPU runtime that is being destroyed. An exit handler may be waiting for the thread, so after some
// seconds it fails instead.
void stop_if_exiting();

}  // namespace rocprim_shim
