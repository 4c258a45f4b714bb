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
// The most blocks in a launch of 256 threads each, as most of ours and the vendors' segmented sorts are.
constexpr size_t max_blocks = max_grid_threads / 256;

// Whether the stream is under graph capture, so that nothing may wait for it.
bool is_capturing(GPU(Stream_t) stream);

// Fails if the stream is under graph capture and this runtime would replay the graph wrongly.
void require_sound_capture(GPU(Stream_t) stream);

// When this returns, the stream is no longer running the work that was queued before, even if it fails.
GPU(Error_t) wait_for_stream(GPU(Stream_t) stream);

// Whether each part of the scratch is to be an allocation of its own, so that a memory checker sees an
// overrun from one part into the next.
bool keeps_scratch_apart(GPU(Stream_t) stream);

// Such an allocation. It waits for the stream before it is freed.
std::shared_ptr<void> allocate_apart(GPU(Stream_t) stream, size_t bytes);

// An algorithm runs twice: first as a rehearsal, in which nothing is queued and scratch is only counted, and
// then for real. So its scratch size is worked out by the code that uses it.
class Call {
public:
    static constexpr size_t alignment = 256;

    // Gives back, at the end of a block, the scratch taken in it.
    class Scope {
    public:
        explicit Scope(Call& call) : call_(call), used_(call.used_) {}
        ~Scope() { call_.used_ = used_; }

    private:
        Call& call_;
        size_t used_;
    };

    static Call to_rehearse(GPU(Stream_t) stream) { return {stream, rehearsal_scratch, SIZE_MAX, true}; }
    static Call with_scratch(GPU(Stream_t) stream, void* scratch, size_t bytes) {
        require_sound_capture(stream);
        return {stream, reinterpret_cast<uintptr_t>(scratch), bytes, false};
    }
    static Call without_scratch(GPU(Stream_t) stream) { return with_scratch(stream, nullptr, 0); }

    GPU(Stream_t) stream() const { return stream_; }
    bool rehearsal() const { return rehearsal_; }
    size_t peak() const { return peak_; }

    // Scratch for `count` elements of `size` bytes.
    // Never null, even in a rehearsal: the vendors read a meaning into null buffers.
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
        if (rehearsal_ || !keeps_scratch_apart(stream_)) return reinterpret_cast<T*>(scratch_ + start);
        parts_apart_.push_back(allocate_apart(stream_, used_ - start));
        return static_cast<T*>(parts_apart_.back().get());
    }

    // Runs `algorithm(temp, bytes)`, which follows the vendors' two-call protocol. It gets exactly the size
    // it asked for, since rocPRIM 2 puts some state at the end of whatever size it is given. The size is
    // asked on every call, since it need not grow with the length.
    template <class Algorithm>
    void vendor(Algorithm algorithm) {
        size_t bytes = 0;
        check(algorithm(nullptr, bytes));
        const Scope scope(*this);
        void* temp = take(bytes);
        if (!rehearsal()) check(algorithm(temp, bytes));
    }

    void copy(void* to, const void* from, size_t bytes) {
        if (rehearsal() || bytes == 0 || to == from) return;
        check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDeviceToDevice), stream_));
    }

    // For an input that may overlap the output: itself, or else a copy in the scratch.
    const void* apart_from(const void* input, const void* output, size_t bytes) {
        const auto from = reinterpret_cast<uintptr_t>(input);
        const auto to = reinterpret_cast<uintptr_t>(output);
        if (!input || !output || greater(from, to) - lesser(from, to) >= bytes) return input;
        void* const moved = take(bytes);
        copy(moved, input, bytes);
        return moved;
    }

    void set(void* to, int byte, size_t bytes) {
        if (!rehearsal() && bytes != 0) check(GPU(MemsetAsync)(to, byte, bytes, stream_));
    }

    // Copies to the host, and is finished with the host's memory on return, after an error too.
    void download(void* to, const void* from, size_t bytes) {
        if (rehearsal()) return;
        const GPU(Error_t) copied = GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDeviceToHost), stream_);
        const GPU(Error_t) waited = wait_for_stream(stream_);
        check(copied);
        check(waited);
    }

private:
    // An address that no buffer has, since the paths taken depend on which buffers are the same.
    static constexpr uintptr_t rehearsal_scratch = uintptr_t(1) << 63;

    Call(GPU(Stream_t) stream, uintptr_t scratch, size_t capacity, bool rehearsal)
        : stream_(stream), scratch_(scratch), capacity_(capacity), rehearsal_(rehearsal) {}

    GPU(Stream_t) stream_;
    uintptr_t scratch_;
    size_t capacity_;
    bool rehearsal_;
    size_t used_ = 0;
    // A call never says that it needs no scratch at all.
    size_t peak_ = 1;
    std::vector<std::shared_ptr<void>> parts_apart_;
};

// The body of an entry point that takes scratch.
template <class Algorithm>
rocprim_shim_status run(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                        Algorithm algorithm) noexcept {
    bool enough = false;
    const rocprim_shim_status status = on_device(queue.device, [&] {
        Call rehearsal = Call::to_rehearse(stream_of(queue));
        algorithm(rehearsal);
        scratch->needed = rehearsal.peak();
        enough = scratch->data && scratch->bytes >= scratch->needed;
        if (!enough) {
            remember_failure("more scratch is needed");
            return;
        }
        require(reinterpret_cast<uintptr_t>(scratch->data) % Call::alignment == 0,
                "scratch must be aligned to 256 bytes");
        Call call = Call::with_scratch(stream_of(queue), scratch->data, scratch->needed);
        algorithm(call);
    });
    return status == ROCPRIM_SHIM_OK && !enough ? rocprim_shim_status(ROCPRIM_SHIM_NEEDS_SCRATCH) : status;
}

// The body of an entry point that only asks what `algorithm` would do.
template <class Algorithm>
rocprim_shim_status rehearse(rocprim_shim_queue queue, Algorithm algorithm) noexcept {
    return on_device(queue.device, [&] {
        Call rehearsal = Call::to_rehearse(stream_of(queue));
        algorithm(rehearsal);
    });
}

}  // namespace rocprim_shim
