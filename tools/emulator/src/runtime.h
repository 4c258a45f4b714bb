// What the parts of the emulated runtime share.
#pragma once
#include <hip/hip_runtime_api.h>

#include <functional>
#include <mutex>

namespace simt {

constexpr int max_threads = 1024, max_devices = 2;
constexpr size_t device_bytes = size_t(4) << 30;

// Held by every call that touches shared state, and so while a kernel runs: `__shared__` is static storage.
using Lock = std::unique_lock<std::recursive_mutex>;
Lock lock();

// devices.cpp
int current_device();
// Keeps an error until hipGetLastError reads it, as HIP 7 does, and returns it.
hipError_t fail(hipError_t error);

// faults.cpp
enum Operation { Allocation, Copy, Launch, Wait, MemoryQuery, OwnKernel, operation_count };
// Counts the operation, and says whether a test asked for it to fail.
bool should_fail(Operation operation);
void note_launch(const char* kernel);

// streams.cpp
hipError_t enqueue(hipStream_t stream, std::function<void()> work);
// Spoils the captures that forbid this thread to wait or allocate, and says whether there were any.
bool spoils_capture();

// memory.cpp
void* allocate_guarded(size_t bytes, int device = -1);
void free_guarded(void* p);
void check_canaries();

// hangs.cpp
void refuse_known_hang(const char* kernel);

// scheduler.cpp
void run_grid(const char* name, const Shape& shape, const std::function<void()>& body);

}  // namespace simt
