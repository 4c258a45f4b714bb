// Device and pinned memory. An allocation is 256-byte aligned, filled with junk, and lies between two
// inaccessible guard regions; the slack on either side is a canary (and poisoned under ASan).
#include <sys/mman.h>

#include <map>
#include <vector>

#include "runtime.h"

using namespace simt;

// Null unless the program was linked with AddressSanitizer.
extern "C" __attribute__((weak)) void __asan_poison_memory_region(const volatile void*, size_t);
extern "C" __attribute__((weak)) void __asan_unpoison_memory_region(const volatile void*, size_t);

namespace {
constexpr size_t page = 4096, guard = 1 << 20;
constexpr char junk = char(0xCD);
constexpr int pinned = -2;

struct Block {
    char *first_page, *begin, *end, *last_page_end;
    int device;  // or -1 for shared memory, or `pinned`
};
auto& blocks = *new std::map<const char*, Block>;  // by `begin`

size_t round_up(size_t n, size_t to) { return (n + to - 1) / to * to; }

// Not memcmp, which ASan would stop from reading the poisoned slack.
bool intact(const char* p, const char* end) {
    char changed = 0;
    for (; p != end; ++p) changed |= *p ^ junk;
    return !changed;
}

const Block* holding(const void* address, size_t bytes) {
    const char* p = static_cast<const char*>(address);
    auto it = blocks.upper_bound(p);
    if (it == blocks.begin()) return nullptr;
    const Block& block = (--it)->second;
    return p < block.end && bytes <= size_t(block.end - p) ? &block : nullptr;
}

// Whether the range is all in the current device's memory; or, if it should not be, starts in no device's.
bool placed(const void* address, size_t bytes, bool on_device) {
    const Block* block = holding(address, on_device ? bytes : 1);
    return on_device ? block && block->device == current_device() : !block || block->device == pinned;
}

size_t bytes_in(int device) {
    size_t used = 0;
    for (const auto& [_, block] : blocks) used += block.device == device ? block.end - block.begin : 0;
    return used;
}

hipError_t allocate(void** p, size_t bytes, int device) {
    const Lock held = lock();
    *p = nullptr;
    if (spoils_capture()) return hipErrorStreamCaptureUnsupported;
    if (!bytes) return hipSuccess;
    if (!should_fail(Allocation) && bytes <= device_bytes - bytes_in(device))
        *p = allocate_guarded(bytes, device);
    return *p ? hipSuccess : fail(hipErrorOutOfMemory);
}

// HIP waits for the device here. This does not, so that work queued on freed memory faults.
hipError_t release(void* p, bool is_pinned) {
    const Lock held = lock();
    if (spoils_capture()) return hipErrorStreamCaptureUnsupported;
    const auto it = blocks.find(static_cast<char*>(p));
    if (p && (it == blocks.end() || (it->second.device == pinned) != is_pinned))
        fatal("a free of memory that is not live, or is of the other kind");
    free_guarded(p);
    return hipSuccess;
}

hipError_t check_copy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
    const Lock held = lock();
    if (!placed(to, bytes, kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToDevice) ||
        !placed(from, bytes, kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice))
        return fail(hipErrorInvalidValue);
    const char *a = static_cast<const char*>(to), *b = static_cast<const char*>(from);
    if (a < b + bytes && b < a + bytes) fatal("a copy between ranges that overlap");
    return should_fail(Copy) ? fail(hipErrorUnknown) : hipSuccess;
}
}  // namespace

void simt::check_canaries() {
    for (const auto& [_, b] : blocks)
        if (!intact(b.first_page, b.begin) || !intact(b.end, b.last_page_end))
            fatal("write outside a device allocation");
}

void* simt::allocate_guarded(size_t bytes, int device) {
    if (!bytes) return nullptr;
    const size_t span = round_up(bytes, page);
    void* m = mmap(nullptr, span + 2 * guard, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (m == MAP_FAILED) return nullptr;
    Block b;
    b.first_page = static_cast<char*>(m) + guard;
    b.last_page_end = b.first_page + span;
    b.begin = b.last_page_end - round_up(bytes, 256);
    b.end = b.begin + bytes;
    b.device = device;
    if (mprotect(b.first_page, span, PROT_READ | PROT_WRITE)) {
        munmap(m, span + 2 * guard);
        return nullptr;
    }
    std::memset(b.first_page, junk, span);
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(b.first_page, b.begin - b.first_page);
        __asan_poison_memory_region(b.end, b.last_page_end - b.end);
    }
    blocks[b.begin] = b;
    return b.begin;
}

void simt::free_guarded(void* p) {
    if (!p) return;
    const Block b = blocks.extract(static_cast<char*>(p)).mapped();
    const size_t span = b.last_page_end - b.first_page;
    if (__asan_unpoison_memory_region) __asan_unpoison_memory_region(b.first_page, span);
    munmap(b.first_page - guard, span + 2 * guard);
}

hipError_t hipMalloc(void** p, size_t bytes) { return allocate(p, bytes, current_device()); }
hipError_t hipHostMalloc(void** p, size_t bytes, unsigned) { return allocate(p, bytes, pinned); }
hipError_t hipFree(void* p) { return release(p, false); }
hipError_t hipHostFree(void* p) { return release(p, true); }

hipError_t hipMemGetInfo(size_t* free, size_t* total) {
    const Lock held = lock();
    if (should_fail(MemoryQuery)) return fail(hipErrorInvalidValue);
    *total = device_bytes, *free = device_bytes - bytes_in(current_device());
    return hipSuccess;
}

// HIP's header does not promise to be finished with pageable memory on return, so this copy is as late as
// any.
hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
    if (!bytes) return hipSuccess;
    if (const hipError_t error = check_copy(to, from, bytes, kind)) return error;
    return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

// HIP fails only before it queues this copy. rocPRIM relies on that, and frees the destination after an
// error.
hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind kind,
                               hipStream_t stream) {
    if (!bytes) return hipSuccess;
    const Lock held = lock();
    if (const hipError_t error = check_copy(to, from, bytes, kind)) return error;
    if (const hipError_t error = hipStreamSynchronize(stream)) return error;
    std::memcpy(to, from, bytes);
    return hipSuccess;
}

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
    return hipMemcpyWithStream(to, from, bytes, kind, nullptr);
}

hipError_t hipMemsetAsync(void* to, int byte, size_t bytes, hipStream_t stream) {
    if (!bytes) return hipSuccess;
    const Lock held = lock();
    if (!placed(to, bytes, true)) return fail(hipErrorInvalidValue);
    if (should_fail(Copy)) return fail(hipErrorUnknown);
    return enqueue(stream, [=] { std::memset(to, byte, bytes); });
}

hipError_t hipMemset(void* to, int byte, size_t bytes) { return hipMemsetAsync(to, byte, bytes, nullptr); }
