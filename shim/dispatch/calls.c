/* The public functions that work on one GPU. Each passes its call on to the half of that GPU's vendor. */
#include "vendors.h"

/* Defines the function `name`, with these parameters. `device` is the index of the GPU, within a parameter.
 * The rest are the arguments to pass on. */
#define FORWARD(name, parameters, device, ...)                                        \
    rocprim_shim_status name parameters {                                             \
        size_t vendor = 0;                                                            \
        const rocprim_shim_status status = rocprim_dispatch_locate(&device, &vendor); \
        if (status != ROCPRIM_SHIM_OK) return status;                                 \
        return rocprim_dispatch_result(vendor, OF_VENDOR(vendor, name)(__VA_ARGS__)); \
    }

#define ALGORITHM(name)                                                                                \
    FORWARD(name, (rocprim_shim_queue queue, rocprim_shim_scratch * scratch, const name##_args* args), \
            queue.device, queue, scratch, args)

/* ---- Algorithms, by family ---- */

ALGORITHM(rocprim_shim_closure_collect)
ALGORITHM(rocprim_shim_closure_select)
ALGORITHM(rocprim_shim_closure_reduce)
ALGORITHM(rocprim_shim_closure_scan)
ALGORITHM(rocprim_shim_closure_totals)
ALGORITHM(rocprim_shim_closure_histogram)
ALGORITHM(rocprim_shim_closure_sort)

ALGORITHM(rocprim_shim_cast)
ALGORITHM(rocprim_shim_apply)

ALGORITHM(rocprim_shim_scan)
ALGORITHM(rocprim_shim_reduce)
ALGORITHM(rocprim_shim_reduce_by_key)
ALGORITHM(rocprim_shim_reduce_by_index)

ALGORITHM(rocprim_shim_even_bins)
ALGORITHM(rocprim_shim_histogram)

ALGORITHM(rocprim_shim_first_out_of_range)
ALGORITHM(rocprim_shim_gather)
ALGORITHM(rocprim_shim_scatter)
ALGORITHM(rocprim_shim_invert)
ALGORITHM(rocprim_shim_repeat)
ALGORITHM(rocprim_shim_reverse)
ALGORITHM(rocprim_shim_transpose)

ALGORITHM(rocprim_shim_sample)

ALGORITHM(rocprim_shim_search)

ALGORITHM(rocprim_shim_segments_import)
ALGORITHM(rocprim_shim_segments_plan)
ALGORITHM(rocprim_shim_segments_set_lengths)
ALGORITHM(rocprim_shim_segments_describe)

ALGORITHM(rocprim_shim_select)
ALGORITHM(rocprim_shim_runs)
ALGORITHM(rocprim_shim_unique)

ALGORITHM(rocprim_shim_argsort)
ALGORITHM(rocprim_shim_first_unsorted)
ALGORITHM(rocprim_shim_merge)

ALGORITHM(rocprim_shim_top)

/* clang-format takes each `*` in a macro's argument for a multiplication. */
/* clang-format off */
FORWARD(rocprim_shim_sort,
        (rocprim_shim_queue queue, rocprim_shim_scratch* scratch, const rocprim_shim_sort_options* options,
         rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values, size_t value_size),
        queue.device, queue, scratch, options, keys, values, value_size)

/* ---- Devices ---- */

FORWARD(rocprim_shim_device_check, (int32_t device), device, device)
FORWARD(rocprim_shim_device_defects, (int32_t device, char* text, size_t size), device, device, text, size)
FORWARD(rocprim_shim_device_memory, (int32_t device, size_t* free_bytes, size_t* total_bytes),
        device, device, free_bytes, total_bytes)
FORWARD(rocprim_shim_device_pci_address, (int32_t device, char* address, size_t size),
        device, device, address, size)
FORWARD(rocprim_shim_device_synchronize, (int32_t device), device, device)
FORWARD(rocprim_shim_device_total_memory, (int32_t device, size_t* bytes), device, device, bytes)
FORWARD(rocprim_shim_program_load,
        (int32_t device, const void* code, size_t size, rocprim_shim_program** program),
        device, device, code, size, program)

/* ---- Streams and events ---- */

FORWARD(rocprim_shim_stream_create, (int32_t device, void** stream), device, device, stream)
FORWARD(rocprim_shim_stream_destroy, (rocprim_shim_queue queue), queue.device, queue)
FORWARD(rocprim_shim_stream_is_capturing, (rocprim_shim_queue queue, bool* capturing),
        queue.device, queue, capturing)
FORWARD(rocprim_shim_stream_synchronize, (rocprim_shim_queue queue), queue.device, queue)
FORWARD(rocprim_shim_stream_wait_event, (rocprim_shim_queue queue, void* event), queue.device, queue, event)
FORWARD(rocprim_shim_event_destroy, (int32_t device, void* event), device, device, event)
FORWARD(rocprim_shim_event_elapsed, (int32_t device, void* start, void* end, float* milliseconds),
        device, device, start, end, milliseconds)
FORWARD(rocprim_shim_event_query, (int32_t device, void* event, bool* done), device, device, event, done)
FORWARD(rocprim_shim_event_record, (rocprim_shim_queue queue, void** event), queue.device, queue, event)
FORWARD(rocprim_shim_event_synchronize, (int32_t device, void* event), device, device, event)

/* ---- Memory ---- */

FORWARD(rocprim_shim_copy,
        (rocprim_shim_queue queue, void* to, const void* from, size_t bytes, rocprim_shim_direction direction),
        queue.device, queue, to, from, bytes, direction)
FORWARD(rocprim_shim_fill, (rocprim_shim_queue queue, void* to, size_t len, const void* value, size_t size),
        queue.device, queue, to, len, value, size)
FORWARD(rocprim_shim_free, (int32_t device, void* pointer), device, device, pointer)
FORWARD(rocprim_shim_free_pinned, (int32_t device, void* pointer), device, device, pointer)
FORWARD(rocprim_shim_malloc, (int32_t device, size_t bytes, void** pointer), device, device, bytes, pointer)
FORWARD(rocprim_shim_malloc_pinned, (int32_t device, size_t bytes, void** pointer),
        device, device, bytes, pointer)
/* clang-format on */
