/* The compiler gives each object a constructor, which registers the object's GPU code and its kernels with
 * the HIP runtime. Constructors run before the runtime has been loaded. So the build points their calls at
 * the functions here, which only keep lists. */
#define _GNU_SOURCE
#include "hip_registration.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct Kernel {
    struct Kernel* next;
    const void* host_function;
    char* device_function;
    const char* name;
} Kernel;

/* The GPU code of one object, for all targets. */
typedef struct FatBinary {
    struct FatBinary* next;
    const void* code;
    Kernel* kernels;
    /* The runtime's handle, once the code is registered. */
    void** handle;
} FatBinary;

static FatBinary* fat_binaries;
static atomic_bool has_exit_begun;

/* The runtime's own functions, or null until the runtime is loaded. */
static void** (*register_code)(const void*);
static void (*register_function)(void**, const void*, char*, const char*, unsigned, void*, void*, void*,
                                 void*, void*);

/* A constructor has no way to report a failure. */
static void* allocate(size_t bytes) {
    void* const memory = calloc(1, bytes);
    if (!memory) abort();
    return memory;
}

static void register_kernel(const FatBinary* binary, const Kernel* kernel) {
    register_function(binary->handle, kernel->host_function, kernel->device_function, kernel->name,
                      (unsigned)-1, NULL, NULL, NULL, NULL, NULL);
}

/* The runtime is already loaded here only if an earlier constructor, of the user's, has asked for a GPU. */
FatBinary* rocprim_late___hipRegisterFatBinary(const void* code) {
    FatBinary* const binary = allocate(sizeof *binary);
    *binary = (FatBinary){fat_binaries, code, NULL, register_code ? register_code(code) : NULL};
    fat_binaries = binary;
    return binary;
}

/* The compiler passes six more arguments, which are always -1 and nulls. */
void rocprim_late___hipRegisterFunction(FatBinary* binary, const void* host_function, char* device_function,
                                        const char* name) {
    Kernel* const kernel = allocate(sizeof *kernel);
    *kernel = (Kernel){binary->kernels, host_function, device_function, name};
    binary->kernels = kernel;
    if (register_code) register_kernel(binary, kernel);
}

/* The objects' own exit handlers call this. They were registered before the runtime's handlers, so they run
 * after those, when the runtime can no longer be called. `unregister_kernels` does their work in time. */
void rocprim_late___hipUnregisterFatBinary(FatBinary* binary) { (void)binary; }

static void unregister_kernels(void) {
    has_exit_begun = true;
    void (*const unregister_code)(void**) = dlsym(RTLD_DEFAULT, "__hipUnregisterFatBinary");
    for (FatBinary* binary = fat_binaries; binary; binary = binary->next) unregister_code(binary->handle);
}

void rocprim_late_register_kernels(void) {
    register_code = dlsym(RTLD_DEFAULT, "__hipRegisterFatBinary");
    register_function = dlsym(RTLD_DEFAULT, "__hipRegisterFunction");
    for (FatBinary* binary = fat_binaries; binary; binary = binary->next) {
        binary->handle = register_code(binary->code);
        for (const Kernel* kernel = binary->kernels; kernel; kernel = kernel->next)
            register_kernel(binary, kernel);
    }
    atexit(unregister_kernels);
}

bool rocprim_late_is_runtime_gone(void) { return has_exit_begun; }
