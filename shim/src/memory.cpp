// Allocation, copies and fills.
#include <algorithm>
#include <cstring>

#include "algorithms.hpp"
#include "context.hpp"
#include "device/core/access.hpp"
#include "device/move/fill.hpp"
#include "devices.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/runtime.h"

using namespace rocprim_shim;

namespace {

void fill_with_word(Call& call, char* to, size_t len, const char* value, size_t size) {
    with_word(size, [&](auto word) {
        using W = decltype(word);
        std::memcpy(&word, value, sizeof word);
        map(call, len, LoadConstant<W>{word}, StoreTo<W>{reinterpret_cast<W*>(to)});
    });
}

// Writes the first element, and then copies what is filled so far.
void fill_by_doubling(Call& call, char* to, size_t len, const char* value, size_t size) {
    for (size_t offset = 0; offset < size; offset += WriteBytes::capacity) {
        WriteBytes write = {to + offset, lesser(size - offset, WriteBytes::capacity), {}};
        std::memcpy(write.bytes, value + offset, write.len);
        launch(call, 1, write);
    }
    for (size_t filled = 1; filled < len; filled *= 2)
        call.copy(to + filled * size, to, lesser(filled, len - filled) * size);
}

}  // namespace

void rocprim_shim::fill(Call& call, char* to, size_t len, const char* value, size_t size) {
    if (len == 0 || size == 0) return;
    const bool is_one_byte_repeated = std::equal(value + 1, value + size, value);
    if (is_one_byte_repeated)
        call.set(to, uint8_t(*value), len * size);
    else if (widest_word(size, to) == size)
        fill_with_word(call, to, len, value, size);
    else
        fill_by_doubling(call, to, len, value, size);
}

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
