// Keeps the process's exit from destroying the run-time compiler while another thread is using the compiler.
#pragma once

namespace rocprim_shim {

// Marks a use of the compiler. A process that exits waits for each use to end, and lets no new use begin.
class CompilerInUse {
public:
    CompilerInUse();
    CompilerInUse(const CompilerInUse&) = delete;
    ~CompilerInUse();

    // Covers an exit from a thread other than the main thread. Such an exit then waits for the uses, before
    // it runs the handlers that the compiler has registered so far.
    void register_exit_handler() const;
};

// If the process is exiting, blocks the calling thread until the process has gone, so that the thread does
// not call a GPU runtime that is being destroyed. An exit handler may be waiting for this thread, so after 30
// seconds the function throws instead.
void stop_if_exiting();

}  // namespace rocprim_shim
