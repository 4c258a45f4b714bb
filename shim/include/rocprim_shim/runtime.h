/* The build, devices, streams, events and memory. */
#ifndef ROCPRIM_SHIM_RUNTIME_H
#define ROCPRIM_SHIM_RUNTIME_H

#include "common.h"

ROCPRIM_SHIM_BEGIN_C

/* ---- The build and its devices ---- */

/** The version rises with every release that changes these headers. */
#define ROCPRIM_SHIM_ABI_VERSION 3

/** The `ROCPRIM_SHIM_ABI_VERSION` that the library was built with. */
uint32_t rocprim_shim_abi_version(void);

/** The library holds one build of its algorithms for each vendor. */
typedef struct rocprim_shim_build_info {
    /** "ROCm" or "CUDA". */
    const char* platform;
    /** "rocPRIM" or "CUB". */
    const char* library;
    /** Major, minor and patch of that library. */
    uint32_t library_version[3];
    /** Major and minor of HIP's or CUDA's headers. */
    uint32_t platform_version[2];
    /** The GPU targets built in, separated by spaces. */
    const char* targets;
    /** Bit `t` is set if type `t` is built in. */
    uint32_t types;
    /** Names the source and the settings that the code of a closure must agree with. */
    const char* stamp;
} rocprim_shim_build_info;

typedef struct rocprim_shim_device_info {
    char name[256];
    char architecture[256];
    /** Whether the GPU's memory is the host's. */
    bool is_integrated;
    /** Whether the library holds code for the GPU. */
    bool has_code;
    /** The build that runs on the GPU. */
    size_t build;
    /** The index by which HIP or CUDA knows the GPU. */
    int32_t vendor_index;
} rocprim_shim_device_info;

/** The builds count from 0, and AMD's comes first. The result is valid for the life of the program, or is
 * null past the last build. */
const rocprim_shim_build_info* rocprim_shim_build(size_t build);
/** Counts the GPUs of all the builds, AMD's first. The first call loads the HIP runtime. With no GPU or no
 * driver, it succeeds and gives 0. A GPU that cannot be opened is an error, unless the other vendor has a
 * GPU. */
rocprim_shim_status rocprim_shim_device_count(int32_t* count);
/** The indices of one build's GPUs. A GPU of that vendor that cannot be opened is an error. */
rocprim_shim_status rocprim_shim_build_devices(size_t build, int32_t* first, int32_t* count);
/** The first discrete GPU that this build holds code for, or else 0. Call this function only after
 * `rocprim_shim_device_count` has found a GPU. */
rocprim_shim_status rocprim_shim_device_best(int32_t* device);
rocprim_shim_status rocprim_shim_device_describe(int32_t device, rocprim_shim_device_info* info);
/** Writes a line on each known defect of the platform on this GPU, as a C string of at most `size` bytes. */
rocprim_shim_status rocprim_shim_device_defects(int32_t device, char* text, size_t size);
/** Writes the GPU's PCI address, as a C string of at most `size` bytes. */
rocprim_shim_status rocprim_shim_device_pci_address(int32_t device, char* address, size_t size);
/** Returns `ROCPRIM_SHIM_NO_CODE` unless this build can run on the device. Call this function before
 * any algorithm. */
rocprim_shim_status rocprim_shim_device_check(int32_t device);
rocprim_shim_status rocprim_shim_device_memory(int32_t device, size_t* free_bytes, size_t* total_bytes);
/** Unlike `rocprim_shim_device_memory`, this function works even where the driver will not report the
 * free memory. */
rocprim_shim_status rocprim_shim_device_total_memory(int32_t device, size_t* bytes);

/* ---- Streams and events ---- */

/** The new stream does not synchronise with the null stream. */
rocprim_shim_status rocprim_shim_stream_create(int32_t device, void** stream);
rocprim_shim_status rocprim_shim_stream_destroy(rocprim_shim_queue queue);
/** Waits for the stream. Even after a failure, the stream is no longer running the work that was
 * queued before. */
rocprim_shim_status rocprim_shim_stream_synchronize(rocprim_shim_queue queue);
/** Waits for every stream of the device. */
rocprim_shim_status rocprim_shim_device_synchronize(int32_t device);
rocprim_shim_status rocprim_shim_stream_is_capturing(rocprim_shim_queue queue, bool* capturing);
/** Later work on the stream runs after the event. */
rocprim_shim_status rocprim_shim_stream_wait_event(rocprim_shim_queue queue, void* event);

/** Makes a new event and records it. The stream must outlive every use of the event. */
rocprim_shim_status rocprim_shim_event_record(rocprim_shim_queue queue, void** event);
rocprim_shim_status rocprim_shim_event_destroy(int32_t device, void* event);
/** Waits for the event. The thread sleeps, and does not spin. */
rocprim_shim_status rocprim_shim_event_synchronize(int32_t device, void* event);
rocprim_shim_status rocprim_shim_event_query(int32_t device, void* event, bool* done);
/** Both events must be complete. */
rocprim_shim_status rocprim_shim_event_elapsed(int32_t device, void* start, void* end, float* milliseconds);

/* ---- Memory ---- */

/** One of `rocprim_shim_directions`. */
typedef uint32_t rocprim_shim_direction;
enum rocprim_shim_directions {
    ROCPRIM_SHIM_HOST_TO_DEVICE = 0,
    ROCPRIM_SHIM_DEVICE_TO_HOST = 1,
    ROCPRIM_SHIM_DEVICE_TO_DEVICE = 2,
    /** To memory from `rocprim_shim_malloc_pinned`. A kernel makes this copy, which suits a few KiB: a kernel
     * follows the stream's earlier kernels sooner than a copy engine does. */
    ROCPRIM_SHIM_DEVICE_TO_PINNED = 3
};

/** `bytes` must not be 0. The memory is aligned to 256 bytes. */
rocprim_shim_status rocprim_shim_malloc(int32_t device, size_t bytes, void** pointer);
rocprim_shim_status rocprim_shim_free(int32_t device, void* pointer);
/** For memory checkers. While `is_apart` is set, each part of a call's scratch is an allocation of its own,
 * and the call waits for the device. */
void rocprim_shim_keep_scratch_apart(bool is_apart);
/** Page-locked host memory that every device can use. `bytes` must not be 0. */
rocprim_shim_status rocprim_shim_malloc_pinned(int32_t device, size_t bytes, void** pointer);
rocprim_shim_status rocprim_shim_free_pinned(int32_t device, void* pointer);
/** Host memory must stay valid until the stream has finished the copy. */
rocprim_shim_status rocprim_shim_copy(rocprim_shim_queue queue, void* to, const void* from, size_t bytes,
                                      rocprim_shim_direction direction);
/** Writes `len` copies of the `size` bytes at the host address `value`. The value is read before the
 * call returns. */
rocprim_shim_status rocprim_shim_fill(rocprim_shim_queue queue, void* to, size_t len, const void* value,
                                      size_t size);

ROCPRIM_SHIM_END_C
#endif
