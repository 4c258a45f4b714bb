/* What every part of the C ABI uses. Include rocprim_shim.h. */
#ifndef ROCPRIM_SHIM_COMMON_H
#define ROCPRIM_SHIM_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These two macros enclose the declarations of each header, and give them C linkage in C++. */
#ifdef __cplusplus
#define ROCPRIM_SHIM_BEGIN_C extern "C" {
#define ROCPRIM_SHIM_END_C }
#else
#define ROCPRIM_SHIM_BEGIN_C
#define ROCPRIM_SHIM_END_C
#endif

ROCPRIM_SHIM_BEGIN_C

/** What a call returns: one of `rocprim_shim_statuses`. */
typedef uint32_t rocprim_shim_status;
enum rocprim_shim_statuses {
    ROCPRIM_SHIM_OK = 0,
    ROCPRIM_SHIM_INVALID_ARGUMENT = 1,
    ROCPRIM_SHIM_OUT_OF_MEMORY = 2,
    /** Nothing was queued: call again with `needed` bytes of scratch. */
    ROCPRIM_SHIM_NEEDS_SCRATCH = 3,
    /** The element type was left out of this build. */
    ROCPRIM_SHIM_TYPE_NOT_BUILT = 4,
    /** This build holds no code for the GPU. */
    ROCPRIM_SHIM_NO_CODE = 5,
    /** The GPU runtime reported a failure. */
    ROCPRIM_SHIM_RUNTIME_ERROR = 6,
    /** The library of hipRTC or NVRTC could not be loaded. */
    ROCPRIM_SHIM_NO_COMPILER = 7
};

/** The type of keys and numbers: one of `rocprim_shim_types`. */
typedef uint32_t rocprim_shim_type;
enum rocprim_shim_types {
    ROCPRIM_SHIM_U8 = 0,
    ROCPRIM_SHIM_I8 = 1,
    ROCPRIM_SHIM_U16 = 2,
    ROCPRIM_SHIM_I16 = 3,
    ROCPRIM_SHIM_U32 = 4,
    ROCPRIM_SHIM_I32 = 5,
    ROCPRIM_SHIM_U64 = 6,
    ROCPRIM_SHIM_I64 = 7,
    ROCPRIM_SHIM_F16 = 8,
    ROCPRIM_SHIM_BF16 = 9,
    ROCPRIM_SHIM_F32 = 10,
    ROCPRIM_SHIM_F64 = 11
};

/** The most segments in a call, and the largest offset: 2^31 - 2^16. */
#define ROCPRIM_SHIM_SEGMENT_LIMIT 2147418112

/** Why the last failed call on this thread failed. Valid until the thread's next call. */
const char* rocprim_shim_last_error(void);

/** Where a call runs: a stream and its device. */
typedef struct rocprim_shim_queue {
    /** A `hipStream_t` or a `cudaStream_t`. */
    void* stream;
    /** The index of the device that the stream belongs to. */
    int32_t device;
    /** The thresholds by which an algorithm chooses its path, or null for the built-in ones. */
    const struct rocprim_shim_thresholds* thresholds;
} rocprim_shim_queue;

/** Temporary device memory for one call. An algorithm sets `needed`, which is never 0. If `bytes` is less
 * than `needed`, the algorithm queues nothing, reads no buffer and returns `ROCPRIM_SHIM_NEEDS_SCRATCH`. So
 * pass a zeroed struct to ask for the size. */
typedef struct rocprim_shim_scratch {
    /** Device memory aligned to 256 bytes. */
    void* data;
    size_t bytes;
    size_t needed;
} rocprim_shim_scratch;

/** Ordered, disjoint ranges of the data. Every field must be right, because kernels index memory by
 * the fields. */
typedef struct rocprim_shim_segments {
    size_t count;
    /** Device arrays of `count` offsets, from `rocprim_shim_segments_import`. Both are null for rows, where
     * segment `i` starts at `i * stride` and has length `longest`. */
    const uint32_t* begins;
    const uint32_t* ends;
    size_t stride;
    /** The length of the longest segment. */
    size_t longest;
    /** The sum of the lengths. */
    size_t covered;
    /** The end of the last segment. */
    size_t extent;
    /** Whether only the device knows the lengths. Such segments lie end to end from 0, and have no plan.
     * Their capacity is the most elements that they can hold in all. `longest` and `extent` must both be the
     * capacity, and `covered` is ignored. `begins` and `ends` each have one extra offset at the end, which
     * also equals the capacity. Where segments must cover some data, the capacity must be the
     * data's length. */
    bool has_unknown_lengths;
} rocprim_shim_segments;

/** An array of `len` numbers. */
typedef struct rocprim_shim_numbers {
    const void* data;
    size_t len;
    rocprim_shim_type type;
} rocprim_shim_numbers;

/** An output array of an integer type, or of any type where a function says so. An optional output is absent
 * if `data` is null. */
typedef struct rocprim_shim_results {
    void* data;
    rocprim_shim_type type;
} rocprim_shim_results;

/** Opaque elements of `size` bytes that move from one buffer to another. The elements need no alignment. The
 * payload is absent if `size` is 0. */
typedef struct rocprim_shim_payload {
    const void* input;
    void* output;
    size_t size;
} rocprim_shim_payload;

/** Null, or a word from `rocprim_shim_malloc_pinned`, which a kernel sets to 1 if it meets a bad input. Read
 * the word once the stream has finished the call. */
typedef uint64_t* rocprim_shim_alarm;

/** How a check of the data answers. */
typedef struct rocprim_shim_verdict {
    rocprim_shim_alarm alarm;
    /** Optional, on the host: receives the position of the first bad element, or `SIZE_MAX` if there is none.
     * If this is not null, the call waits for the device. */
    size_t* first;
} rocprim_shim_verdict;

ROCPRIM_SHIM_END_C
#endif
