// One call of an algorithm: its stream and its scratch.
#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "device/core/basics.hpp"
#include "failure.hpp"

namespace rocprim_shim {

// HIP's limit on the threads in a dimension of the grid.
constexpr size_t max_grid_threads = UINT32_MAX;
// The most blocks in a launch with 256 threads per block. Most of our kernels have that block size, and so do
// the vendors' segmented sorts.
constexpr size_t max_blocks = max_grid_threads / 256;

// Whether the stream is under graph capture, so that nothing may wait for it.
bool is_capturing(GPU(Stream_t) stream);

// Fails if the stream is under graph capture and this runtime would replay the graph wrongly.
void require_sound_capture(GPU(Stream_t) stream);

// Waits for the stream. Even if the wait fails, the stream is no longer running the work that was queued
// before the wait.
GPU(Error_t) wait_for_stream(GPU(Stream_t) stream);

// Whether each part of the scratch is to be an allocation of its own, so that a memory checker sees an
// overrun from one part into the next.
bool keeps_scratch_apart(GPU(Stream_t) stream);

// Allocates one part of the scratch for `keeps_scratch_apart`. The deleter waits for the stream, and then
// frees the part.
std::shared_ptr<void> allocate_apart(GPU(Stream_t) stream, size_t bytes);

// What an algorithm uses to queue work and to take scratch, which is the caller's temporary device memory.
//
// Every algorithm runs twice. The first time is a dry run, which queues nothing and only counts the scratch
// that is taken. The second time queues the work. So the code that uses the scratch also works out its size.
class Call {
public:
    static constexpr size_t alignment = 256;

    // When a `Scope` is destroyed, the scratch that was taken during its life becomes free for reuse.
    class Scope {
    public:
        explicit Scope(Call& call) : call_(call), used_(call.used_) {}
        ~Scope() { call_.used_ = used_; }

    private:
        Call& call_;
        size_t used_;
    };

    static Call dry_run(rocprim_shim_queue queue) { return {queue, dry_run_scratch, SIZE_MAX, true}; }

    static Call with_scratch(rocprim_shim_queue queue, void* scratch, size_t bytes) {
        require_sound_capture(stream_of(queue));
        return {queue, reinterpret_cast<uintptr_t>(scratch), bytes, false};
    }

    static Call without_scratch(rocprim_shim_queue queue) { return with_scratch(queue, nullptr, 0); }

    rocprim_shim_queue queue() const { return queue_; }
    GPU(Stream_t) stream() const { return stream_of(queue_); }
    bool is_dry_run() const { return is_dry_run_; }
    size_t peak() const { return peak_; }

    // Takes scratch for `count` elements of `size` bytes. The result is never null, even in a dry run,
    // because the vendors' algorithms give null buffers a special meaning.
    template <class T = char>
    T* take(size_t count, size_t size = sizeof(T)) {
        const size_t start = divide_up(used_, alignment) * alignment;
        if (size && count > (size_t(PTRDIFF_MAX) - start) / size)
            throw Failure(ROCPRIM_SHIM_OUT_OF_MEMORY, "the scratch would not fit the address space");
        used_ = start + greater<size_t>(count * size, 1);
        if (used_ > capacity_)
            throw Failure(ROCPRIM_SHIM_RUNTIME_ERROR,
                          "the call wants more scratch than it counted beforehand: please report this bug");
        peak_ = greater(peak_, used_);
        if (is_dry_run_ || !keeps_scratch_apart(stream())) return reinterpret_cast<T*>(scratch_ + start);
        parts_apart_.push_back(allocate_apart(stream(), used_ - start));
        return static_cast<T*>(parts_apart_.back().get());
    }

    // Runs `algorithm(temp, bytes)` by the vendors' two-call protocol, in which a first call with a null
    // `temp` asks for the size. The algorithm gets exactly the size that it asked for, since rocPRIM 2 puts
    // some state at the end of whatever size it is given. The size is queried every time, since a shorter
    // input can need more scratch than a longer input.
    template <class Algorithm>
    void vendor(Algorithm algorithm) {
        size_t bytes = 0;
        check(algorithm(nullptr, bytes));
        const Scope scope(*this);
        void* temp = take(bytes);
        if (!is_dry_run()) check(algorithm(temp, bytes));
    }

    void copy(void* to, const void* from, size_t bytes) {
        if (is_dry_run() || bytes == 0 || to == from) return;
        check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDeviceToDevice), stream()));
    }

    // Returns `input` if it does not overlap `output`. Otherwise copies the input to the scratch, and
    // returns the copy.
    const void* apart_from(const void* input, const void* output, size_t bytes) {
        const auto from = reinterpret_cast<uintptr_t>(input);
        const auto to = reinterpret_cast<uintptr_t>(output);
        if (!input || !output || greater(from, to) - lesser(from, to) >= bytes) return input;
        void* const moved = take(bytes);
        copy(moved, input, bytes);
        return moved;
    }

    void set(void* to, int byte, size_t bytes) {
        if (!is_dry_run() && bytes != 0) check(GPU(MemsetAsync)(to, byte, bytes, stream()));
    }

    // Copies to the host, and waits. On return the device is no longer writing to `to`, even after an error.
    void download(void* to, const void* from, size_t bytes) {
        if (is_dry_run()) return;
        const GPU(Error_t) copied = GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDeviceToHost), stream());
        const GPU(Error_t) waited = wait_for_stream(stream());
        check(copied);
        check(waited);
    }

private:
    // The scratch's address in a dry run. No real buffer may have this address, because an algorithm's path
    // depends on which of its buffers are the same.
    static constexpr uintptr_t dry_run_scratch = uintptr_t(1) << 63;

    Call(rocprim_shim_queue queue, uintptr_t scratch, size_t capacity, bool is_dry_run)
        : queue_(queue), scratch_(scratch), capacity_(capacity), is_dry_run_(is_dry_run) {}

    rocprim_shim_queue queue_;
    uintptr_t scratch_;
    size_t capacity_;
    bool is_dry_run_;
    size_t used_ = 0;
    // The most scratch in use at once. It starts at 1, so that a call never reports a need of 0 bytes.
    size_t peak_ = 1;
    std::vector<std::shared_ptr<void>> parts_apart_;
};

// The body of an entry point that takes scratch. Makes the dry run, and then the real run if the caller's
// scratch is large enough.
template <class Algorithm>
rocprim_shim_status run(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                        Algorithm algorithm) noexcept {
    bool enough = false;
    const rocprim_shim_status status = on_device(queue.device, [&] {
        Call dry_run = Call::dry_run(queue);
        algorithm(dry_run);
        scratch->needed = dry_run.peak();
        enough = scratch->data && scratch->bytes >= scratch->needed;
        if (!enough) {
            remember_failure("more scratch is needed");
            return;
        }
        require(reinterpret_cast<uintptr_t>(scratch->data) % Call::alignment == 0,
                "scratch must be aligned to 256 bytes");
        Call call = Call::with_scratch(queue, scratch->data, scratch->needed);
        algorithm(call);
    });
    return status == ROCPRIM_SHIM_OK && !enough ? rocprim_shim_status(ROCPRIM_SHIM_NEEDS_SCRATCH) : status;
}

// Defines the C function `name`, which runs `algorithm(call, *args)`.
#define SHIM_ENTRY_POINT(name, algorithm)                                                        \
    extern "C" rocprim_shim_status name(rocprim_shim_queue queue, rocprim_shim_scratch* scratch, \
                                        const name##_args* args) {                               \
        return run(queue, scratch, [&](Call& call) { algorithm(call, *args); });                 \
    }

}  // namespace rocprim_shim
