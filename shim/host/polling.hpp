// Waiting for the device by polling.
#pragma once
#include <algorithm>
#include <chrono>
#include <thread>

#include "platform.hpp"

namespace rocprim_shim {

// Polls `query`, and returns its first answer other than "not ready". Each sleep is a small share of the time
// waited so far, so a short wait ends promptly and a long wait costs little.
template <class Query>
GPU(Error_t)
poll_until_ready(Query query) {
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration longest_sleep = std::chrono::milliseconds(1);
    constexpr int waited_per_sleep = 16;
    const Clock::time_point start = Clock::now();
    for (;;) {
        const GPU(Error_t) answer = query();
        if (answer != GPU(ErrorNotReady)) return answer;
        // HIP keeps "not ready" as the thread's last error.
        static_cast<void>(GPU(GetLastError)());
        std::this_thread::sleep_for(std::min((Clock::now() - start) / waited_per_sleep, longest_sleep));
    }
}

}  // namespace rocprim_shim
