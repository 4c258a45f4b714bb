// A program that was compiled at run time, and a call of its kernels.
#pragma once
#include <map>
#include <mutex>
#include <string_view>

#include "device/closure/closure.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/closure.h"
#include "rtc.hpp"

struct rocprim_shim_program {
    std::string code;
    // Null until it is loaded.
    rocprim_shim::vendor::rtc::Module module = nullptr;

    // `name` is a literal.
    rocprim_shim::vendor::rtc::Kernel kernel(const char* name) {
        const std::lock_guard<std::mutex> lock(mutex_);
        auto& found = kernels_[name];
        if (!found) found = rocprim_shim::vendor::rtc::find(module, name);
        return found;
    }

private:
    std::mutex mutex_;
    std::map<std::string_view, rocprim_shim::vendor::rtc::Kernel> kernels_;
};

namespace rocprim_shim {

struct ClosureJob {
    rocprim_shim_program* program;
    const void* closure;
    ClosureShape shape;
    size_t len;
    Segments segments;

    static ClosureJob checked(const rocprim_shim_closure_args& given) {
        const rocprim_shim_closure_args args = known_fields(given);
        require(args.program && args.program->module, "the program is not loaded");
        require(args.item_bytes != 0, "an item has no size");
        const ClosureShape shape = {args.item_bytes, args.input_bytes, args.cost, args.run_len};
        return {args.program, args.closure, shape, args.len, checked_segments(args.segments, args.len)};
    }

    // As the free `launch`, for a kernel that SHIM_CLOSURE_KERNEL made.
    template <class Job>
    void launch(Call& call, const char* kernel, size_t blocks, Job job, LaunchShape launch_shape = {}) const {
        if (!is_to_be_launched(call, blocks, launch_shape)) return;
        void* arguments[] = {&job, const_cast<void*>(closure)};
        vendor::rtc::launch(program->kernel(kernel), unsigned(blocks), launch_shape.threads,
                            launch_shape.large_shared_bytes, arguments, call.stream());
    }
};

// The body of an entry point. It calls `algorithm(call, job)`.
template <class Algorithm>
rocprim_shim_status run_closure(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                const rocprim_shim_closure_args* args, Algorithm algorithm) noexcept {
    return run(queue, scratch, [&](Call& call) { algorithm(call, ClosureJob::checked(*args)); });
}

}  // namespace rocprim_shim
