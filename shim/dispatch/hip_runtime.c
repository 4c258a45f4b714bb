/* Finds and loads the HIP runtime. A program does not link the runtime, so that the program starts on a
 * machine with no ROCm. */
#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hip_registration.h"
#include "vendors.h"

/* A function of the runtime that AMD's half calls. */
typedef struct Import {
    const char* name;
    void* address;
} Import;

/* In hip_imports.S. */
extern Import rocprim_late_imports[];

/* The major versions to look for, to tell the user that the wrong one is installed. */
enum { oldest_major = 4, newest_major = 20 };

/* Global, so that the runtime's symbols can be looked up in the same way whoever loaded it. */
static const int open_flags = RTLD_NOW | RTLD_GLOBAL;

static char failure[512];

static bool exists(const char* path) { return access(path, F_OK) == 0; }

/* Moves `text` past its leading spaces, and returns its length without the trailing ones. Null counts as
 * empty. */
static int trim(const char** text) {
    if (!*text) return 0;
    while (isspace((unsigned char)**text)) ++*text;
    int len = (int)strlen(*text);
    while (len > 0 && isspace((unsigned char)(*text)[len - 1])) --len;
    return len;
}

/* Calls `try_path` with each path that the runtime of this major version may have, in order of preference,
 * until it returns true. A path with no folder stands for the loader's own search. */
static bool search(unsigned major, bool (*try_path)(const char*)) {
    char path[PATH_MAX];
    const char* named = secure_getenv("ROCM_PATH");
    const int named_len = trim(&named);
    for (int is_lib64 = 0; named_len > 0 && is_lib64 < 2; ++is_lib64) {
        snprintf(path, sizeof path, "%.*s/%s/libamdhip64.so.%u", named_len, named, is_lib64 ? "lib64" : "lib",
                 major);
        if (try_path(path)) return true;
    }

    const char* const folders[] = {"", SHIM_HIP_FOLDER, "/opt/rocm/lib/", "/opt/rocm/core/lib/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; ++i) {
        snprintf(path, sizeof path, "%slibamdhip64.so.%u", folders[i], major);
        if (try_path(path)) return true;
    }

    /* AMD's packages keep each release in a folder of its own. The names sort with the newest last. */
    snprintf(path, sizeof path, "/opt/{rocm-*,rocm/core-*}/lib/libamdhip64.so.%u", major);
    glob_t releases = {0};
    bool is_found = false;
    glob(path, GLOB_BRACE, NULL, &releases);
    for (size_t i = releases.gl_pathc; i > 0 && !is_found; --i) is_found = try_path(releases.gl_pathv[i - 1]);
    globfree(&releases);
    return is_found;
}

/* The loader's message about the first runtime that exists but could not be loaded, or "". */
static char broken_runtime[256];

static bool load(const char* path) {
    if (dlopen(path, open_flags)) return true;
    const char* const why = dlerror();
    const bool is_absent = strncmp(why, path, strlen(path)) == 0 && !exists(path);
    if (!is_absent && !*broken_runtime) snprintf(broken_runtime, sizeof broken_runtime, "%s", why);
    return false;
}

/* A runtime of the wrong version is not loaded just to learn that it is there. So in place of the loader's
 * search, this looks in the system's folders. */
static bool is_installed(const char* path) {
    if (*path == '/') return exists(path);
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "/usr/{lib/*,lib64,lib}/%s", path);
    glob_t found = {0};
    const bool is_found = glob(pattern, GLOB_BRACE, NULL, &found) == 0;
    globfree(&found);
    return is_found;
}

/* The loader matches a bare name with the sonames of the libraries that it has loaded, whatever their files
 * are called. */
static bool is_loaded(unsigned major) {
    char name[32];
    snprintf(name, sizeof name, "libamdhip64.so.%u", major);
    return dlopen(name, open_flags | RTLD_NOLOAD) != NULL;
}

static const char* explain_missing(unsigned major) {
    char found[320] = "";

    for (unsigned other = oldest_major; other <= newest_major; ++other)
        if (other != major && search(other, is_installed))
            snprintf(found, sizeof found, " (HIP %u is installed)", other);
    if (*broken_runtime) snprintf(found, sizeof found, " (%s)", broken_runtime);
    snprintf(failure, sizeof failure,
             "there is an AMD GPU, but the runtime of HIP %u could not be loaded%s: install libamdhip64-%u "
             "on Debian and Ubuntu, or hip-runtime-amd from AMD, or set ROCM_PATH",
             major, found, major);
    return failure;
}

/* Returns null once the runtime's symbols are global. */
static const char* open_runtime(unsigned major) {
    if (is_loaded(major)) return NULL;
    /* Two runtimes in one process cannot share their streams or their memory. */
    for (unsigned other = oldest_major; other <= newest_major; ++other) {
        if (!is_loaded(other)) continue;
        snprintf(failure, sizeof failure,
                 "this program was built for HIP %u, but the process has loaded HIP %u: build it with a ROCm "
                 "that has HIP %u, or have the process load HIP %u",
                 major, other, other, major);
        return failure;
    }
    /* The program may have a runtime whose soname is not the usual one. */
    if (dlsym(RTLD_DEFAULT, "hipGetDeviceCount")) return NULL;
    *broken_runtime = '\0';
    return search(major, load) ? NULL : explain_missing(major);
}

static const char* explain_too_old(const char* missing, const uint32_t version[2]) {
    snprintf(failure, sizeof failure, "the HIP runtime lacks %s: upgrade it to HIP %u.%u or later", missing,
             version[0], version[1]);
    return failure;
}

/* From HIP 6.3 the build compresses its code, which an earlier runtime of HIP 6 accepts and then cannot run.
 */
static bool can_load_code(const uint32_t version[2]) {
    enum { hip_6_3 = 60300000 };
    if (version[0] != 6 || version[1] < 3) return true;
    int (*const get_version)(int*) = dlsym(RTLD_DEFAULT, "hipRuntimeGetVersion");
    int runtime_version = 0;
    return !get_version || get_version(&runtime_version) != 0 || runtime_version >= hip_6_3;
}

const char* rocprim_dispatch_load_hip(const uint32_t version[2]) {
    static bool is_ready = false;
    if (is_ready) return NULL;
    const char* const why = open_runtime(version[0]);
    if (why) return why;

    /* The global scope, and not the library's handle, lets a preloaded tool such as a profiler intercept the
     * calls. */
    for (Import* import = rocprim_late_imports; import->name; ++import) {
        import->address = dlsym(RTLD_DEFAULT, import->name);
        if (!import->address) return explain_too_old(import->name, version);
    }
    if (!can_load_code(version)) return explain_too_old("support for compressed code", version);
    rocprim_late_register_kernels();
    is_ready = true;
    return NULL;
}
