// The devices and the last error.
#include <algorithm>
#include <cstdio>
#include <sstream>
#include <string>
#include <utility>

#include "runtime.h"

namespace {
thread_local int current = 0;
thread_local hipError_t last_error = hipSuccess;

const char* setting(const char* name, const char* otherwise) {
    const char* value = std::getenv(name);
    return value ? value : otherwise;
}

const int device_count = std::clamp(std::atoi(setting("SIMT_DEVICES", "2")), 0, simt::max_devices);
bool exists(int device) { return device >= 0 && device < device_count; }

// SIMT_GPU lists the architectures by device. Its last entry stands for the rest.
std::string architecture(int device) {
    std::istringstream list(setting("SIMT_GPU", SIMT_WAVE == 64 ? SIMT_ARCH ":sramecc+:xnack-" : SIMT_ARCH));
    std::string name;
    for (int i = 0; i <= device && !list.eof(); ++i) std::getline(list, name, ',');
    // Programs are compiled for SIMT_ARCH, which a test cannot know.
    return name == "built" ? SIMT_ARCH : name;
}

bool has_code(int device) { return architecture(device).rfind(SIMT_ARCH, 0) == 0; }
}  // namespace

simt::Lock simt::lock() {
    static auto& mutex = *new std::recursive_mutex;  // outlives the program's own static objects
    return Lock(mutex);
}

int simt::current_device() { return current; }

hipError_t simt::fail(hipError_t error) { return last_error = error; }

hipError_t hipGetLastError() { return std::exchange(last_error, hipSuccess); }

hipError_t hipRuntimeGetVersion(int* version) {
    int major = HIP_VERSION_MAJOR, minor = HIP_VERSION_MINOR, patch = 0;
    std::sscanf(setting("SIMT_RUNTIME_VERSION", ""), "%d.%d.%d", &major, &minor, &patch);
    *version = major * 10'000'000 + minor * 100'000 + patch;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int* count) {
    *count = device_count;
    return device_count ? hipSuccess : simt::fail(hipErrorNoDevice);
}

hipError_t hipGetDevice(int* id) {
    *id = current;
    return exists(current) ? hipSuccess : simt::fail(hipErrorNoDevice);
}

hipError_t hipSetDevice(int id) {
    if (!exists(id)) return simt::fail(hipErrorInvalidDevice);
    current = id;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* p, int id) {
    if (!exists(id)) return simt::fail(hipErrorInvalidDevice);
    *p = {"", "", SIMT_WAVE == 64 ? 910 : 1030, 1, SIMT_WAVE, 4, simt::max_threads, 65536, 0, 0};
    p->totalGlobalMem = simt::device_bytes;
    p->integrated = id == std::atoi(setting("SIMT_INTEGRATED", "-1"));
    std::snprintf(p->name, sizeof p->name, "SIMT emulator %d", id);
    std::snprintf(p->gcnArchName, sizeof p->gcnArchName, "%s", architecture(id).c_str());
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int id) {
    hipDeviceProp_t p;
    if (const hipError_t error = hipGetDeviceProperties(&p, id)) return error;
    *value = attribute == hipDeviceAttributeMultiprocessorCount ? p.multiProcessorCount
             : attribute == hipDeviceAttributeWarpSize          ? p.warpSize
                                                                : 0;
    return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char* address, int size, int id) {
    if (!exists(id)) return simt::fail(hipErrorInvalidDevice);
    std::snprintf(address, size_t(size), "0000:%02x:00.0", id + 1);
    return hipSuccess;
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void*) {
    const int first_needed = std::getenv("SIMT_LOADER_STOPS") ? 0 : current;
    for (int device = first_needed; device <= current; ++device)
        if (!has_code(device)) return simt::fail(hipErrorInvalidDeviceFunction);
    attributes->maxThreadsPerBlock = simt::max_threads;
    return hipSuccess;
}

const char* hipGetErrorString(hipError_t error) {
    switch (error) {
    case hipSuccess: return "success";
    case hipErrorInvalidValue: return "invalid value";
    case hipErrorOutOfMemory: return "out of device memory";
    case hipErrorInvalidConfiguration: return "invalid launch shape";
    case hipErrorInvalidDeviceFunction: return "no code for the device";
    case hipErrorNoDevice: return "no device";
    case hipErrorInvalidDevice: return "no such device";
    case hipErrorInvalidHandle: return "invalid handle, or one of another device";
    case hipErrorNotReady: return "not ready";
    case hipErrorLaunchFailure: return "launch failed";
    case hipErrorStreamCaptureUnsupported: return "not permitted during a capture";
    case hipErrorStreamCaptureInvalidated: return "the capture was spoilt";
    default: return "unknown error";
    }
}
