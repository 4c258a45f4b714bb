// Allocation, copies and fills.
#include <algorithm>

#include "context.hpp"
#include "devices.hpp"
#include "kernels/map.hpp"
#include "rocprim_shim/runtime.h"

using namespace rocprim_shim;

namespace {

template <class W>
struct Constant {
    W value;
    __device__ W operator()(size_t) const { return value; }
};

// Carries some bytes of the host's in its arguments, which need no wait and can be captured into a graph.
struct WriteBytes {
    static constexpr size_t most = 64;
    char* to;
    size_t len;
    char bytes[most];
    __device__ void operator()() const {
#pragma unroll
        for (unsigned i = 0; i < most; ++i)
            if (threadIdx.x == 0 && i < len) to[i] = bytes[i];
    }
};

void fill(Call& call, char* to, size_t len, const char* value, size_t size) {
    if (len == 0 || size == 0) return;
    if (std::equal(value + 1, value + size, value)) return call.set(to, uint8_t(*value), len * size);
    if (kernels::widest_word(size, to) == size)
        return with_word(size, [&](auto word) {
            using W = decltype(word);
            std::memcpy(&word, value, sizeof word);
            kernels::map(call, len, Constant<W>{word}, kernels::StoreTo<W>{reinterpret_cast<W*>(to)});
        });
    for (size_t done = 0; done < size; done += WriteBytes::most) {
        WriteBytes write = {to + done, lesser(size - done, WriteBytes::most), {}};
        std::memcpy(write.bytes, value + done, write.len);
        call.launch(1, write);
    }
    for (size_t done = 1; done < len; done *= 2)
        call.copy(to + done * size, to, lesser(done, len - done) * size);
}

}  // namespace

rocprim_shim_status rocprim_shim_malloc(int32_t device, size_t bytes, void** pointer) {
    return on_device(device, [&] {
        require(bytes != 0, "cannot allocate 0 bytes");
        const vendor::LastingContext context(device);
        check(GPU(Malloc)(pointer, bytes));
    });
}

rocprim_shim_status rocprim_shim_free(int32_t device, void* pointer) {
    return on_device(device, [&] { check(GPU(Free)(pointer)); });
}

rocprim_shim_status rocprim_shim_malloc_pinned(int32_t device, size_t bytes, void** pointer) {
    return on_device(device, [&] {
        require(bytes != 0, "cannot allocate 0 bytes");
        const vendor::LastingContext context(device);
        check(vendor::malloc_pinned(pointer, bytes));
    });
}

rocprim_shim_status rocprim_shim_free_pinned(int32_t device, void* pointer) {
    return on_device(device, [&] { check(vendor::free_pinned(pointer)); });
}

rocprim_shim_status rocprim_shim_copy(rocprim_shim_queue queue, void* to, const void* from, size_t bytes,
                                      rocprim_shim_direction direction) {
    return on_device(queue.device, [&] {
        const GPU(MemcpyKind)
            kinds[] = {GPU(MemcpyHostToDevice), GPU(MemcpyDeviceToHost), GPU(MemcpyDeviceToDevice)};
        require(direction <= ROCPRIM_SHIM_DEVICE_TO_DEVICE, "unknown direction");
        if (bytes != 0) check(GPU(MemcpyAsync)(to, from, bytes, kinds[direction], stream_of(queue)));
    });
}

rocprim_shim_status rocprim_shim_fill(rocprim_shim_queue queue, void* to, size_t len, const void* value,
                                      size_t size) {
    return on_device(queue.device, [&] {
        Call call = Call::without_scratch(stream_of(queue));
        fill(call, static_cast<char*>(to), len, static_cast<const char*>(value), size);
    });
}
