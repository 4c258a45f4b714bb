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
    // The runtime may read the code again, for as long as the module lasts.
    std::string code;
    rocprim_shim::vendor::rtc::Module module = nullptr;

    // Finds a kernel, and caches it. `name` must be a string literal, since the cache keeps a view of it.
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

// A `rocprim_shim_closure` whose fields have been checked.
struct ClosureJob {
    rocprim_shim_program* program;
    const void* closure;
    ClosureShape shape;
    size_t len;
    Segments segments;

    static ClosureJob checked(const rocprim_shim_closure& args) {
        require(args.program, "there is no program");
        require(args.item_bytes != 0, "an item has no size");
        const ClosureShape shape = {args.item_bytes, args.input_bytes, args.cost, args.vector_len};
        return {args.program, args.arguments, shape, args.len, checked_segments(args.segments, args.len)};
    }

    // Like `launch` in host/launch.hpp, for a kernel that SHIM_CLOSURE_KERNEL defined.
    template <class Job>
    void launch(Call& call, const char* kernel, size_t blocks, Job job, LaunchShape launch_shape = {}) const {
        if (!is_to_be_launched(call, blocks, launch_shape)) return;
        void* arguments[] = {&job, const_cast<void*>(closure)};
        vendor::rtc::launch(program->kernel(kernel), unsigned(blocks), launch_shape.threads,
                            launch_shape.large_shared_bytes, arguments, call.stream());
    }
};

}  // namespace rocprim_shim
