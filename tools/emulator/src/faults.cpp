// Counts operations and makes chosen ones fail. Tests find these functions with dlsym. All of it is per
// thread, so tests that run side by side do not meet.
#include <map>
#include <string_view>

#include "runtime.h"

namespace {
struct Plan {
    uint64_t seen, first_failure, failures;
};
thread_local Plan plans[simt::operation_count];
thread_local std::map<std::string_view, uint64_t> launches;
}  // namespace

bool simt::should_fail(Operation operation) {
    Plan& plan = plans[operation];
    const uint64_t index = plan.seen++;
    return index >= plan.first_failure && index - plan.first_failure < plan.failures;
}

void simt::note_launch(const char* kernel) { ++launches[kernel]; }

// How often the thread has launched a kernel whose name holds `text`.
extern "C" uint64_t simt_count_kernels(const char* text) {
    uint64_t count = 0;
    for (const auto& [name, times] : launches)
        if (name.find(text) != name.npos) count += times;
    return count;
}

// How many operations of this kind the thread has made.
extern "C" uint64_t simt_count(int operation) { return plans[operation].seen; }

// After `skip` more operations of this kind, the next `failures` fail.
extern "C" void simt_fail(int operation, uint64_t skip, uint64_t failures) {
    Plan& plan = plans[operation];
    plan.first_failure = plan.seen + skip, plan.failures = failures;
}
