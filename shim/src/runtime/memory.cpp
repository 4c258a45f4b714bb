// Allocation, copies and fills.

#include "context.hpp"
#include "devices.hpp"
#include "rocprim_shim/runtime.h"
#include "src/block/fill.hpp"

using namespace rocprim_shim;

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
        if (direction == ROCPRIM_SHIM_DEVICE_TO_PINNED) {
            Call call = Call::without_scratch(queue);
            return copy_by_kernel(call, to, from, bytes);
        }
        const GPU(MemcpyKind)
            kinds[] = {GPU(MemcpyHostToDevice), GPU(MemcpyDeviceToHost), GPU(MemcpyDeviceToDevice)};
        require(direction <= ROCPRIM_SHIM_DEVICE_TO_DEVICE, "unknown direction");
        if (bytes != 0) check(GPU(MemcpyAsync)(to, from, bytes, kinds[direction], stream_of(queue)));
    });
}

rocprim_shim_status rocprim_shim_fill(rocprim_shim_queue queue, void* to, size_t len, const void* value,
                                      size_t size) {
    return on_device(queue.device, [&] {
        Call call = Call::without_scratch(queue);
        fill(call, static_cast<char*>(to), len, static_cast<const char*>(value), size);
    });
}
