/* The vendors' halves of the library, as the dispatcher sees them.
 *
 * Each half is the whole shim, compiled by one vendor's compiler. build/shim/symbols.rs then adds `_rocm` or
 * `_cuda` to the name of each of the half's functions. The build defines SHIM_HAS_ROCM and SHIM_HAS_CUDA for
 * the halves that it has. */
#pragma once
#include "rocprim_shim.h"

/* A vendor is an index for `rocprim_shim_build`. AMD's half comes first. */
#if defined(SHIM_HAS_ROCM) && defined(SHIM_HAS_CUDA)
enum { vendor_count = 2 };
#else
enum { vendor_count = 1 };
#endif

#ifdef SHIM_HAS_ROCM
#define IN_FIRST_HALF(name) name##_rocm
#else
#define IN_FIRST_HALF(name) name##_cuda
#endif

#ifdef SHIM_HAS_CUDA
#define IN_LAST_HALF(name) name##_cuda
#else
#define IN_LAST_HALF(name) name##_rocm
#endif

/* The vendor's own version of the public function `name`. */
#define OF_VENDOR(vendor, name)                                          \
    ({                                                                   \
        extern __typeof__(name) IN_FIRST_HALF(name), IN_LAST_HALF(name); \
        (vendor) == 0 ? IN_FIRST_HALF(name) : IN_LAST_HALF(name);        \
    })

/* Turns a public device index into the vendor's own index for that GPU, and sets `vendor`. */
rocprim_shim_status rocprim_dispatch_locate(int32_t* device, size_t* vendor);

/* Returns the status of a call of the vendor's half. If the call failed, its message becomes this thread's
 * last error. */
rocprim_shim_status rocprim_dispatch_result(size_t vendor, rocprim_shim_status status);

/* Loads the HIP runtime for AMD's half, once. The half was built with this version of HIP. Returns null, or
 * else why the runtime could not be loaded. The caller must hold a lock, and copy the message before it
 * releases that lock. */
const char* rocprim_dispatch_load_hip(const uint32_t version[2]);
