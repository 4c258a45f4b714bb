/* Kernels that are compiled at run time, from source that is made from a user's closures.
 *
 * shim/device/closure/closure.hpp says what that source defines. It belongs to one release: only the
 * `rocprim` crate of the same version makes it. */
#ifndef ROCPRIM_SHIM_CLOSURE_H
#define ROCPRIM_SHIM_CLOSURE_H

#include "column.h"
#include "segments.h"
#include "sort.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A file for the compiler. Both are C strings. */
typedef struct rocprim_shim_source_file {
    const char* name;
    const char* text;
} rocprim_shim_source_file;

typedef struct rocprim_shim_program rocprim_shim_program;

/** Compiles a program with hipRTC or NVRTC, whose library it loads on first use. It needs no GPU.
 * `architecture` is as `rocprim_shim_device_describe` gives it. The first file is the source, and the others
 * are the headers that it may include. Unless `is_hurried` is 0, the compiler leaves out its
 * slowest passes. The program lasts as long as the process. The compiler needs a stack of many MiB. A process
 * that exits waits for the compiles that are in progress. */
rocprim_shim_status rocprim_shim_program_compile(const char* architecture,
                                                 const rocprim_shim_source_file* files, size_t file_count,
                                                 uint32_t is_hurried, rocprim_shim_program** program);

/** Loads a program on a device of its architecture, once. It then runs on that device alone. */
rocprim_shim_status rocprim_shim_program_load(int32_t device, rocprim_shim_program* program);

typedef struct rocprim_shim_closure_args {
    /** `sizeof` this struct. */
    size_t struct_size;
    /** Loaded, and with the kernels of the algorithm that is called. */
    rocprim_shim_program* program;
    /** On the host: the program's `Closure`. It is copied before the call returns. */
    const void* closure;
    /** These four must be those of its `shape`. */
    uint32_t item_bytes;
    uint32_t input_bytes;
    uint32_t cost;
    uint32_t run_len;
    /** The closure is given the indices below this. */
    size_t len;
    /** Null for the whole. Only scans, reductions and sorts read it. */
    const rocprim_shim_segments* segments;
} rocprim_shim_closure_args;

/** Stores each item. */
rocprim_shim_status rocprim_shim_closure_collect(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_closure_args* args);

/** Stores the items that pass the test, in order, and writes their number to `count`, on the device. */
rocprim_shim_status rocprim_shim_closure_select(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_closure_args* args, uint64_t* count);

/** Stores the fold of each segment. */
rocprim_shim_status rocprim_shim_closure_reduce(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_closure_args* args);

/** Stores the scan of the whole. */
rocprim_shim_status rocprim_shim_closure_single_pass_scan(rocprim_shim_queue queue,
                                                          rocprim_shim_scratch* scratch,
                                                          const rocprim_shim_closure_args* args,
                                                          uint32_t exclusive);

/** Stores the scan of each segment, and the items outside them as they are. It reads the items once. */
rocprim_shim_status rocprim_shim_closure_segmented_scan(rocprim_shim_queue queue,
                                                        rocprim_shim_scratch* scratch,
                                                        const rocprim_shim_closure_args* args,
                                                        uint32_t exclusive);

/** The same by reduce-then-scan, which suits an operator that is long or wide. */
rocprim_shim_status rocprim_shim_closure_chunked_scan(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                      const rocprim_shim_closure_args* args,
                                                      uint32_t exclusive);

/** As `rocprim_shim_histogram` with `starts`, for the items that pass the test. */
rocprim_shim_status rocprim_shim_closure_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                   const rocprim_shim_closure_args* args,
                                                   rocprim_shim_type sample_type, const uint64_t* starts,
                                                   uint64_t last, size_t bins, uint64_t* counts);

/** Where a sort by a closure leaves its order. */
typedef struct rocprim_shim_sorted {
    /** Unless `size` is 0, elements of that many bytes, which are put in order where they are. */
    void* elements;
    size_t size;
    /** Otherwise, the indices from the start of each segment. The segments must then leave no gaps. */
    rocprim_shim_results indices;
} rocprim_shim_sorted;

/** A stable sort by unsigned keys of `key_bytes` bytes, from 1 to 64. `plan` is null or that of the segments.
 * It waits where `rocprim_shim_sort` does. */
rocprim_shim_status rocprim_shim_closure_sort_by_key(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                     const rocprim_shim_closure_args* args, size_t key_bytes,
                                                     rocprim_shim_method method,
                                                     const rocprim_shim_plan* plan,
                                                     rocprim_shim_sorted sorted);

/** A stable merge sort by the test. Whatever that gives, each segment keeps its elements. */
rocprim_shim_status rocprim_shim_closure_sort_by(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_closure_args* args,
                                                 rocprim_shim_sorted sorted);

#ifdef __cplusplus
}
#endif
#endif
