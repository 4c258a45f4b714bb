/* The list of GPUs, which joins the vendors' lists, and the public functions that concern no single GPU. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "hip_registration.h"
#include "vendors.h"

enum { message_size = 512 };

/* What counting one vendor's GPUs gave. */
typedef struct Census {
    int32_t count;
    rocprim_shim_status status;
    char message[message_size];
} Census;

/* Once a GPU has been found, the censuses never change, so a GPU keeps its index. Until then, `census_lock`
 * guards them and each call counts again. */
static Census censuses[vendor_count];
static atomic_bool has_found_gpu;
static pthread_mutex_t census_lock = PTHREAD_MUTEX_INITIALIZER;

/* It has room for both vendors' messages. */
static _Thread_local char last_error[2 * message_size + 8];

static rocprim_shim_status fail(rocprim_shim_status status, const char* message) {
    snprintf(last_error, sizeof last_error, "%s", message);
    return status;
}

const char* rocprim_shim_last_error(void) { return last_error; }

rocprim_shim_status rocprim_dispatch_result(size_t vendor, rocprim_shim_status status) {
    return status == ROCPRIM_SHIM_OK ? status : fail(status, OF_VENDOR(vendor, rocprim_shim_last_error)());
}

static rocprim_shim_status count_gpus_of(size_t vendor, int32_t* count) {
    *count = 0;
#ifdef SHIM_HAS_ROCM
    /* Defined in vendor/amd/loader.hpp. */
    extern bool rocprim_shim_driver_has_gpu_rocm(void);
    const char* const why =
        vendor == 0 ? rocprim_dispatch_load_hip(rocprim_shim_build(0)->platform_version) : NULL;
    /* A machine with no AMD GPU has no need of the runtime. */
    if (why)
        return rocprim_shim_driver_has_gpu_rocm() ? fail(ROCPRIM_SHIM_RUNTIME_ERROR, why) : ROCPRIM_SHIM_OK;
#endif
    return rocprim_dispatch_result(vendor, OF_VENDOR(vendor, rocprim_shim_device_count)(count));
}

/* Copies the censuses to `copies`, after counting if no GPU has been found yet. */
static void take_censuses(Census copies[vendor_count]) {
    pthread_mutex_lock(&census_lock);
    if (!has_found_gpu) {
        bool has_gpu = false;
        for (size_t vendor = 0; vendor < vendor_count; ++vendor) {
            Census* const census = &censuses[vendor];
            census->status = count_gpus_of(vendor, &census->count);
            snprintf(census->message, message_size, "%.*s", message_size - 1, last_error);
            has_gpu |= census->count > 0;
        }
        has_found_gpu = has_gpu;
    }
    memcpy(copies, censuses, sizeof censuses);
    pthread_mutex_unlock(&census_lock);
}

rocprim_shim_status rocprim_shim_device_count(int32_t* count) {
    Census found[vendor_count];
    take_censuses(found);
    *count = 0;
    for (size_t vendor = 0; vendor < vendor_count; ++vendor) *count += found[vendor].count;
    /* One vendor's failure does not keep a program from the other vendor's GPUs. */
    if (*count > 0) return ROCPRIM_SHIM_OK;
    const Census* const first = &found[0];
    const Census* const last = &found[vendor_count - 1];
    if (first->status == ROCPRIM_SHIM_OK)
        return last->status == ROCPRIM_SHIM_OK ? ROCPRIM_SHIM_OK : fail(last->status, last->message);
    if (last == first || last->status == ROCPRIM_SHIM_OK) return fail(first->status, first->message);
    snprintf(last_error, sizeof last_error, "%s; and %s", first->message, last->message);
    return first->status;
}

rocprim_shim_status rocprim_shim_build_devices(size_t build, int32_t* first, int32_t* count) {
    if (build >= vendor_count) return fail(ROCPRIM_SHIM_INVALID_ARGUMENT, "there is no such build");
    Census found[vendor_count];
    take_censuses(found);
    *first = build == 0 ? 0 : found[0].count;
    *count = found[build].count;
    return found[build].status == ROCPRIM_SHIM_OK ? ROCPRIM_SHIM_OK
                                                  : fail(found[build].status, found[build].message);
}

rocprim_shim_status rocprim_dispatch_locate(int32_t* device, size_t* vendor) {
    if (!has_found_gpu) {
        int32_t count = 0;
        const rocprim_shim_status status = rocprim_shim_device_count(&count);
        if (status != ROCPRIM_SHIM_OK) return status;
    }
#ifdef SHIM_HAS_ROCM
    if (has_found_gpu && *device < censuses[0].count && rocprim_late_is_runtime_gone())
        return fail(ROCPRIM_SHIM_RUNTIME_ERROR, "the HIP runtime is gone, since the process is exiting");
#endif
    for (*vendor = 0; has_found_gpu && *device >= 0 && *vendor < vendor_count; ++*vendor) {
        if (*device < censuses[*vendor].count) return ROCPRIM_SHIM_OK;
        *device -= censuses[*vendor].count;
    }
    return fail(ROCPRIM_SHIM_INVALID_ARGUMENT, "there is no device with that index");
}

rocprim_shim_status rocprim_shim_device_describe(int32_t device, rocprim_shim_device_info* info) {
    const rocprim_shim_status status = rocprim_dispatch_locate(&device, &info->build);
    if (status != ROCPRIM_SHIM_OK) return status;
    info->vendor_index = device;
    return rocprim_dispatch_result(info->build,
                                   OF_VENDOR(info->build, rocprim_shim_device_describe)(device, info));
}

rocprim_shim_status rocprim_shim_device_best(int32_t* device) {
    int32_t count = 0;
    const rocprim_shim_status status = rocprim_shim_device_count(&count);
    /* If no candidate can be opened, opening the first one gives the user the reason. */
    int32_t first_candidate = -1;
    for (*device = 0; *device < count; ++*device) {
        rocprim_shim_device_info info;
        if (rocprim_shim_device_describe(*device, &info) != ROCPRIM_SHIM_OK) continue;
        if (info.is_integrated || !info.has_code) continue;
        if (rocprim_shim_device_check(*device) == ROCPRIM_SHIM_OK) return status;
        if (first_candidate < 0) first_candidate = *device;
    }
    *device = first_candidate < 0 ? 0 : first_candidate;
    return status;
}

uint32_t rocprim_shim_abi_version(void) { return ROCPRIM_SHIM_ABI_VERSION; }

const rocprim_shim_build_info* rocprim_shim_build(size_t build) {
    return build < vendor_count ? OF_VENDOR(build, rocprim_shim_build)(0) : NULL;
}

const rocprim_shim_threshold* rocprim_shim_list_thresholds(size_t build, size_t* count) {
    return OF_VENDOR(build, rocprim_shim_list_thresholds)(0, count);
}

void rocprim_shim_keep_scratch_apart(bool is_apart) {
    for (size_t vendor = 0; vendor < vendor_count; ++vendor)
        OF_VENDOR(vendor, rocprim_shim_keep_scratch_apart)(is_apart);
}

rocprim_shim_status rocprim_shim_compile(const rocprim_shim_compile_args* args, rocprim_shim_code* code) {
    if (args->build >= vendor_count) return fail(ROCPRIM_SHIM_INVALID_ARGUMENT, "there is no such build");
    /* This loads the HIP runtime, in whose folder the compiler is sought. Compiling needs no GPU, so the
     * count and its failure do not matter. */
    Census ignored[vendor_count];
    take_censuses(ignored);
    return rocprim_dispatch_result(args->build, OF_VENDOR(args->build, rocprim_shim_compile)(args, code));
}
