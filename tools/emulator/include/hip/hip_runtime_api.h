// Stand-in for HIP's host API. Functions have HIP's signatures and, where Rust calls them, HIP's values.
#pragma once
#include "../simt/simt.h"

#define __HIP_PLATFORM_AMD__ 1

enum hipError_t {
    hipSuccess = 0,
    hipErrorInvalidValue = 1,
    hipErrorOutOfMemory = 2,
    hipErrorMemoryAllocation = 2,
    hipErrorInvalidConfiguration = 9,
    hipErrorInvalidDeviceFunction = 98,
    hipErrorNoDevice = 100,
    hipErrorInvalidDevice = 101,
    hipErrorInvalidHandle = 400,
    hipErrorNotReady = 600,
    hipErrorAssert = 710,
    hipErrorLaunchFailure = 719,
    hipErrorNotSupported = 801,
    hipErrorStreamCaptureUnsupported = 900,
    hipErrorStreamCaptureInvalidated = 901,
    hipErrorStreamCaptureIsolation = 905,
    hipErrorUnknown = 999,
};
enum hipMemcpyKind {
    hipMemcpyHostToHost,
    hipMemcpyHostToDevice,
    hipMemcpyDeviceToHost,
    hipMemcpyDeviceToDevice
};
enum hipStreamCaptureStatus {
    hipStreamCaptureStatusNone,
    hipStreamCaptureStatusActive,
    hipStreamCaptureStatusInvalidated,
};
enum hipStreamCaptureMode {
    hipStreamCaptureModeGlobal,
    hipStreamCaptureModeThreadLocal,
    hipStreamCaptureModeRelaxed
};
using hipDevice_t = int;
using hipStream_t = struct ihipStream_t*;
using hipEvent_t = struct ihipEvent_t*;
using hipGraph_t = struct ihipGraph*;
using hipGraphExec_t = struct ihipGraph*;
using hipModule_t = struct ihipModule_t*;
using hipFunction_t = struct ihipModuleSymbol_t*;
#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)
#define hipHostMallocPortable 1
#define hipEventBlockingSync 1

// The layout and the enumerators of these three are not HIP's.
struct hipDeviceProp_t {
    char name[256], gcnArchName[256];
    int gcnArch, asicRevision, warpSize, multiProcessorCount, maxThreadsPerBlock;
    size_t sharedMemPerBlock, totalGlobalMem;
    int integrated;
};
struct hipFuncAttributes {
    int maxThreadsPerBlock;
};
enum hipDeviceAttribute_t {
    hipDeviceAttributeMultiprocessorCount,
    hipDeviceAttributeWarpSize,
    hipDeviceAttributeCooperativeLaunch,
};

extern "C" {
hipError_t hipGetLastError();
const char* hipGetErrorString(hipError_t);
hipError_t hipRuntimeGetVersion(int* version);

hipError_t hipGetDeviceCount(int* count);
hipError_t hipGetDevice(int* id);
hipError_t hipSetDevice(int id);
hipError_t hipGetDeviceProperties(hipDeviceProp_t*, int id);
hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t, int id);
hipError_t hipDeviceGetPCIBusId(char* address, int size, int id);
hipError_t hipDeviceSynchronize();
hipError_t hipFuncGetAttributes(hipFuncAttributes*, const void* kernel);

hipError_t hipStreamCreateWithFlags(hipStream_t*, unsigned flags);
hipError_t hipStreamDestroy(hipStream_t);
hipError_t hipStreamQuery(hipStream_t);
hipError_t hipStreamAddCallback(hipStream_t, void (*callback)(hipStream_t, hipError_t, void*), void* data,
                                unsigned flags);
hipError_t hipStreamSynchronize(hipStream_t);
hipError_t hipStreamWaitEvent(hipStream_t, hipEvent_t, unsigned flags);
int hipGetStreamDeviceId(hipStream_t);
hipError_t hipStreamGetDevice(hipStream_t, hipDevice_t* id);

hipError_t hipEventCreate(hipEvent_t*);
hipError_t hipEventCreateWithFlags(hipEvent_t*, unsigned flags);
hipError_t hipEventDestroy(hipEvent_t);
hipError_t hipEventRecord(hipEvent_t, hipStream_t = nullptr);
hipError_t hipEventQuery(hipEvent_t);
hipError_t hipEventSynchronize(hipEvent_t);
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end);

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode);
hipError_t hipStreamIsCapturing(hipStream_t, hipStreamCaptureStatus*);
hipError_t hipStreamBeginCapture(hipStream_t, hipStreamCaptureMode);
hipError_t hipStreamEndCapture(hipStream_t, hipGraph_t*);
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t*, hipGraph_t, unsigned long long flags);
hipError_t hipGraphLaunch(hipGraphExec_t, hipStream_t);
hipError_t hipGraphDestroy(hipGraph_t);
hipError_t hipGraphExecDestroy(hipGraphExec_t);

hipError_t hipMalloc(void** p, size_t bytes);
hipError_t hipFree(void* p);
hipError_t hipHostMalloc(void** p, size_t bytes, unsigned flags);
hipError_t hipHostFree(void* p);
hipError_t hipMemGetInfo(size_t* free, size_t* total);
hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind);
hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind, hipStream_t = nullptr);
hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind, hipStream_t);
hipError_t hipMemset(void* to, int byte, size_t bytes);
hipError_t hipMemsetAsync(void* to, int byte, size_t bytes, hipStream_t = nullptr);
}

// There is no machine code to load.
inline hipError_t hipModuleLoadData(hipModule_t*, const void*) { return hipErrorNotSupported; }
inline hipError_t hipModuleGetFunction(hipFunction_t*, hipModule_t, const char*) {
    return hipErrorNotSupported;
}
inline hipError_t hipModuleLaunchKernel(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned,
                                        unsigned, unsigned, hipStream_t, void**, void**) {
    return hipErrorNotSupported;
}

template <class T>
hipError_t hipMalloc(T** p, size_t bytes) {
    return hipMalloc(reinterpret_cast<void**>(p), bytes);
}

// Reports a copy that overflows a host array, as rocPRIM 5.3.3's segmented radix sort does.
template <class T, size_t N>
hipError_t hipMemcpyAsync(T (*to)[N], const void* from, size_t bytes, hipMemcpyKind kind,
                          hipStream_t stream = nullptr) {
    if (bytes > sizeof *to) simt::fatal("hipMemcpyAsync overflows a host array");
    return hipMemcpyAsync(static_cast<void*>(to), from, bytes, kind, stream);
}

template <class Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Kernel, int, size_t lds) {
    *blocks = lds <= 65536;
    return hipSuccess;
}
template <class Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* grid, int* block, Kernel, size_t = 0, int limit = 0) {
    *grid = 4, *block = limit ? limit : 1024;
    return hipSuccess;
}
