/* The C ABI of the rocprim crate: rocPRIM (or CUB) instantiated for a fixed list of types.
 *
 * Every function that can fail returns a status and lets no exception out. One that takes a device or a
 * queue selects that device, clears a stale runtime error, and restores the thread's device on return.
 * Work is queued; a function waits only where it says so.
 *
 * Pointers and lengths are trusted. Each buffer must be device memory of the stated length, aligned for its
 * type, and stay valid until the stream has passed the call. Buffers must not overlap unless stated. */
#ifndef ROCPRIM_SHIM_H
#define ROCPRIM_SHIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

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
    ROCPRIM_SHIM_RUNTIME_ERROR = 6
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

/* ---- The build and its devices ---- */

typedef struct rocprim_shim_build_info {
    /** "ROCm" or "CUDA". */
    const char* platform;
    /** "rocPRIM" or "CUB". */
    const char* library;
    /** Major, minor and patch of that library. */
    uint32_t library_version[3];
    /** Major and minor of the platform's headers. */
    uint32_t platform_version[2];
    /** The GPU targets built in, separated by spaces. */
    const char* targets;
    /** Bit `t` is set if type `t` is built in. */
    uint32_t types;
} rocprim_shim_build_info;

typedef struct rocprim_shim_device_info {
    char name[256];
    char architecture[256];
} rocprim_shim_device_info;

/** Never null; valid for the life of the program. */
const rocprim_shim_build_info* rocprim_shim_build(void);
/** With no GPU or no driver, succeeds and gives 0. A GPU that cannot be opened is an error. */
rocprim_shim_status rocprim_shim_device_count(int32_t* count);
rocprim_shim_status rocprim_shim_device_describe(int32_t device, rocprim_shim_device_info* info);
/** `ROCPRIM_SHIM_NO_CODE` unless this build can run on the device. Call it before any algorithm. */
rocprim_shim_status rocprim_shim_device_check(int32_t device);
rocprim_shim_status rocprim_shim_device_memory(int32_t device, size_t* free_bytes, size_t* total_bytes);

/* ---- Streams and events ---- */

/** A `hipStream_t` or `cudaStream_t`, and the device it belongs to. */
typedef struct rocprim_shim_queue {
    void* stream;
    int32_t device;
} rocprim_shim_queue;

/** The new stream does not synchronise with the null stream. */
rocprim_shim_status rocprim_shim_stream_create(int32_t device, void** stream);
rocprim_shim_status rocprim_shim_stream_destroy(rocprim_shim_queue queue);
/** Waits. */
rocprim_shim_status rocprim_shim_stream_synchronize(rocprim_shim_queue queue);
rocprim_shim_status rocprim_shim_stream_is_capturing(rocprim_shim_queue queue, int32_t* capturing);
/** Later work on the stream runs after the event. */
rocprim_shim_status rocprim_shim_stream_wait_event(rocprim_shim_queue queue, void* event);

/** Makes a new event and records it. */
rocprim_shim_status rocprim_shim_event_record(rocprim_shim_queue queue, void** event);
rocprim_shim_status rocprim_shim_event_destroy(int32_t device, void* event);
/** Waits. */
rocprim_shim_status rocprim_shim_event_synchronize(int32_t device, void* event);
rocprim_shim_status rocprim_shim_event_query(int32_t device, void* event, int32_t* done);
/** Both events must be complete. */
rocprim_shim_status rocprim_shim_event_elapsed(int32_t device, void* start, void* end, float* milliseconds);

/* ---- Memory ---- */

/** One of `rocprim_shim_directions`. */
typedef uint32_t rocprim_shim_direction;
enum rocprim_shim_directions {
    ROCPRIM_SHIM_HOST_TO_DEVICE = 0,
    ROCPRIM_SHIM_DEVICE_TO_HOST = 1,
    ROCPRIM_SHIM_DEVICE_TO_DEVICE = 2
};

/** `bytes` must not be 0. The memory is aligned to 256 bytes. */
rocprim_shim_status rocprim_shim_malloc(int32_t device, size_t bytes, void** pointer);
rocprim_shim_status rocprim_shim_free(int32_t device, void* pointer);
/** Page-locked host memory that every device can use. `bytes` must not be 0. */
rocprim_shim_status rocprim_shim_malloc_pinned(int32_t device, size_t bytes, void** pointer);
rocprim_shim_status rocprim_shim_free_pinned(int32_t device, void* pointer);
/** Host memory must stay valid until the stream has passed the copy. */
rocprim_shim_status rocprim_shim_copy(rocprim_shim_queue queue, void* to, const void* from, size_t bytes,
                                      rocprim_shim_direction direction);
/** Writes `len` copies of the `size` bytes at the host address `value`. Waits, unless all those bytes are
 * equal, or `size` is 2, 4 or 8 and `to` is aligned to it. */
rocprim_shim_status rocprim_shim_fill(rocprim_shim_queue queue, void* to, size_t len, const void* value,
                                      size_t size);

/* ---- What the algorithms share ---- */

/** Working memory. An algorithm sets `needed`, which is never 0. If `bytes` is less, it queues nothing, reads
 * no buffer and returns `ROCPRIM_SHIM_NEEDS_SCRATCH`: so a zeroed struct asks for the size. */
typedef struct rocprim_shim_scratch {
    /** Device memory aligned to 256 bytes. */
    void* data;
    size_t bytes;
    size_t needed;
} rocprim_shim_scratch;

/** Ordered, disjoint ranges of the data. Every field must be right: kernels index by them. */
typedef struct rocprim_shim_segments {
    size_t count;
    /** Device arrays of `count` offsets, from `rocprim_shim_segments_import`. Null for rows: then segment `i`
     * starts at `i * stride` and is `longest` long. */
    const uint32_t* begins;
    const uint32_t* ends;
    size_t stride;
    /** The length of the longest segment. */
    size_t longest;
    /** The sum of the lengths. */
    size_t covered;
    /** The end of the last segment. */
    size_t extent;
} rocprim_shim_segments;

typedef struct rocprim_shim_import_args {
    /** An integer type of 32 or 64 bits. */
    rocprim_shim_type type;
    /** At least 1. */
    size_t count;
    /** `count` offsets each. They may overlap. */
    const void* begins;
    const void* ends;
    /** `count` offsets each. `ends_out` may be `begins_out + 1` if `ends` is one element after `begins`. */
    uint32_t* begins_out;
    uint32_t* ends_out;
} rocprim_shim_import_args;

typedef struct rocprim_shim_import_summary {
    /** The first segment that is negative, reversed, out of order or past the limit; `UINT32_MAX` if none
     * is. The other fields mean something only then. */
    uint32_t first_invalid;
    uint32_t shortest;
    uint32_t longest;
    uint32_t covered;
    uint32_t extent;
} rocprim_shim_import_summary;

/** Checks untrusted offsets and copies them to the form that the algorithms read. Waits. */
rocprim_shim_status rocprim_shim_segments_import(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_import_args* args,
                                                 rocprim_shim_import_summary* summary);

/* ---- Sort ---- */

/** One of `rocprim_shim_methods`. All give the same bytes. */
typedef uint32_t rocprim_shim_method;
enum rocprim_shim_methods { ROCPRIM_SHIM_AUTO = 0, ROCPRIM_SHIM_RADIX = 1, ROCPRIM_SHIM_MERGE = 2 };

typedef struct rocprim_shim_sort_options {
    rocprim_shim_type key_type;
    rocprim_shim_method method;
    uint32_t descending;
    /** The key bits to order by. For floats, all of them. */
    uint32_t begin_bit;
    uint32_t end_bit;
    size_t len;
    /** Null to sort the whole. */
    const rocprim_shim_segments* segments;
} rocprim_shim_sort_options;

/** The keys or the values of a sort. */
typedef struct rocprim_shim_sort_buffers {
    const void* input;
    /** May equal `input`, for both keys and values or for neither. */
    void* output;
    /** Null, or a buffer of the same size that the sort may overwrite; then the scratch does not hold a copy
     * of the data. Give it for both keys and values or for neither. */
    void* spare;
} rocprim_shim_sort_buffers;

/** A stable sort. Values are opaque, need no alignment, and are absent if `value_size` is 0. */
rocprim_shim_status rocprim_shim_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_sort_options* options,
                                      rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                      size_t value_size);

/** Writes the indices, from the start of each segment, that would sort the keys. The segments must cover the
 * keys, and every index must fit the integer type `index_type`. */
rocprim_shim_status rocprim_shim_argsort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_sort_options* options, const void* keys,
                                         void* indices, rocprim_shim_type index_type);

/* ---- Scan and reduce ---- */

/** One of `rocprim_shim_operators`. */
typedef uint32_t rocprim_shim_operator;
enum rocprim_shim_operators {
    ROCPRIM_SHIM_SUM = 0,
    ROCPRIM_SHIM_PRODUCT = 1,
    ROCPRIM_SHIM_MIN = 2,
    ROCPRIM_SHIM_MAX = 3
};

typedef struct rocprim_shim_fold_args {
    rocprim_shim_operator op;
    rocprim_shim_type input_type;
    /** The input type; or, for a sum or a product, a type that holds every value of it. */
    rocprim_shim_type output_type;
    const void* input;
    void* output;
    size_t len;
    /** Null for the whole input. */
    const rocprim_shim_segments* segments;
} rocprim_shim_fold_args;

/** Inclusive if `initial` is null; else exclusive, from the value of the output type at that host address.
 * `output` holds `len` elements, and may equal `input` if their types are the same. */
rocprim_shim_status rocprim_shim_scan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_fold_args* args, const void* initial);

/** `output` holds one element for each segment. */
rocprim_shim_status rocprim_shim_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_fold_args* args);

/** For min and max: the first winning element of each segment and its index in the segment, of the integer
 * type `index_type`. An empty segment gives the identity, and an index with every bit set. */
rocprim_shim_status rocprim_shim_arg_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                            const rocprim_shim_fold_args* args, void* indices,
                                            rocprim_shim_type index_type);

#ifdef __cplusplus
}
#endif
#endif
