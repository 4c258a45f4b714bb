/* Kernels that are compiled at run time, from source that is generated from a user's closures.
 *
 * shim/device/closure/closure.hpp says what that source defines. The source is specific to one release: only
 * the `rocprim` crate of the same version generates it. */
#ifndef ROCPRIM_SHIM_CLOSURE_H
#define ROCPRIM_SHIM_CLOSURE_H

#include "histogram.h"
#include "sort.h"

ROCPRIM_SHIM_BEGIN_C

/** A file for the compiler. Both fields are C strings. */
typedef struct rocprim_shim_source_file {
    const char* name;
    const char* text;
} rocprim_shim_source_file;

typedef struct rocprim_shim_compile_args {
    /** These two are as `rocprim_shim_device_describe` gives them. */
    size_t build;
    const char* architecture;
    /** The first file is the source, and the others are the headers that the source may include. */
    const rocprim_shim_source_file* files;
    size_t file_count;
    /** Whether the compiler leaves out its slowest passes. */
    bool is_hurried;
} rocprim_shim_compile_args;

/** The compiler's output. The caller frees `data` with `free`. */
typedef struct rocprim_shim_code {
    void* data;
    size_t size;
} rocprim_shim_code;

/** Compiles a program with hipRTC or NVRTC, whose library is loaded on first use. Compiling needs no GPU. The
 * compiler needs a stack of many MiB. A process that exits waits for the compiles that are in progress. */
rocprim_shim_status rocprim_shim_compile(const rocprim_shim_compile_args* args, rocprim_shim_code* code);

typedef struct rocprim_shim_program rocprim_shim_program;

/** Loads a copy of compiled code on a device of its architecture. The code may come from another process,
 * whose build had the same stamp. The program runs on that device alone, and lasts as long as the process. */
rocprim_shim_status rocprim_shim_program_load(int32_t device, const void* code, size_t size,
                                              rocprim_shim_program** program);

/** A program with its arguments, and the items that it is applied to. */
typedef struct rocprim_shim_closure {
    /** The program must hold the kernels of the algorithm that is called. */
    rocprim_shim_program* program;
    /** On the host: the program's `Closure`, which is copied before the call returns. */
    const void* arguments;
    /** This field and the next three must equal the fields of `Closure::shape`. */
    uint32_t item_bytes;
    uint32_t input_bytes;
    uint32_t cost;
    uint32_t vector_len;
    /** The closure is given each index below this length. */
    size_t len;
    /** Null to treat all the items as one segment. Only scans, reductions, totals and sorts read the
     * segments. */
    const rocprim_shim_segments* segments;
} rocprim_shim_closure;

typedef struct rocprim_shim_closure_collect_args {
    rocprim_shim_closure closure;
} rocprim_shim_closure_collect_args;

/** Stores the closure's item for each index. */
rocprim_shim_status rocprim_shim_closure_collect(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_closure_collect_args* args);

typedef struct rocprim_shim_closure_select_args {
    rocprim_shim_closure closure;
    /** On the device: receives the number of items that pass. */
    uint64_t* count;
} rocprim_shim_closure_select_args;

/** Stores the items that pass the closure's test, in order. */
rocprim_shim_status rocprim_shim_closure_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_closure_select_args* args);

typedef struct rocprim_shim_closure_reduce_args {
    rocprim_shim_closure closure;
} rocprim_shim_closure_reduce_args;

/** Stores the reduction of each segment. */
rocprim_shim_status rocprim_shim_closure_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_closure_reduce_args* args);

/** One of `rocprim_shim_scan_kernels`. */
typedef uint32_t rocprim_shim_scan_kernel;

enum rocprim_shim_scan_kernels {
    /** Reads the items once, and takes no segments. */
    ROCPRIM_SHIM_SCAN_SINGLE_PASS = 0,
    /** Reads the items once, and takes segments. */
    ROCPRIM_SHIM_SCAN_SEGMENTED = 1,
    /** Reduce-then-scan, which suits an operator with long code or a wide accumulator. */
    ROCPRIM_SHIM_SCAN_CHUNKED = 2
};

typedef struct rocprim_shim_closure_scan_args {
    rocprim_shim_closure closure;
    /** The kernel that the program was compiled for. */
    rocprim_shim_scan_kernel kernel;
    bool is_exclusive;
    /** Whether the scan starts from the end of each segment. It must equal `Closure::is_reversed`. The
     * single-pass kernel cannot be reversed. */
    bool is_reversed;
} rocprim_shim_closure_scan_args;

/** Stores the scan of each segment. An item outside every segment is stored as it is. */
rocprim_shim_status rocprim_shim_closure_scan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                              const rocprim_shim_closure_scan_args* args);

typedef struct rocprim_shim_closure_totals_args {
    rocprim_shim_closure closure;
} rocprim_shim_closure_totals_args;

/** Runs the closure's stages on each segment, and stores the last items or the last totals. The segments must
 * cover the items. Each segment gets as many threads as the longest needs, up to one block. */
rocprim_shim_status rocprim_shim_closure_totals(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_closure_totals_args* args);

typedef struct rocprim_shim_closure_histogram_args {
    rocprim_shim_closure closure;
    rocprim_shim_type sample_type;
    /** `bins.starts` must not be null. */
    rocprim_shim_bins bins;
    uint64_t* counts;
} rocprim_shim_closure_histogram_args;

/** Like `rocprim_shim_histogram`, for the items that pass the closure's test. */
rocprim_shim_status rocprim_shim_closure_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                   const rocprim_shim_closure_histogram_args* args);

typedef struct rocprim_shim_closure_sort_args {
    rocprim_shim_closure closure;
    /** The bytes of an item's unsigned key, from 1 to 64; or 0 to sort by the closure's comparison. */
    size_t key_bytes;
    /** Only for a sort by a key: the sort's method, and the plan of the segments, which may be null. */
    rocprim_shim_method method;
    const rocprim_shim_plan* plan;
    /** If `element_size` is not 0, elements of that many bytes, which are sorted in place. */
    void* elements;
    size_t element_size;
    /** If `element_size` is 0, receives the sorted order, as indices from the start of each segment. The
     * segments must then leave no gaps. */
    rocprim_shim_results indices;
} rocprim_shim_closure_sort_args;

/** A stable sort. A sort by a key waits for the device in the same cases as `rocprim_shim_sort`. Even if a
 * comparison is not a consistent ordering, each segment ends as a permutation of its elements. */
rocprim_shim_status rocprim_shim_closure_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                              const rocprim_shim_closure_sort_args* args);

ROCPRIM_SHIM_END_C
#endif
