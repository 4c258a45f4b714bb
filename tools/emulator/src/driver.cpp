// The kernel's files. A program finds these functions before the C library's, so it sees the driver's files
// under SIMT_DRIVER, and never those of a real card. With SIMT_HOST, it sees those on the host's memory
// there.
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {
std::string redirected(std::string_view path) {
    for (const char* prefix : {"/dev/kfd", "/dev/dri", "/sys/class/kfd"}) {
        if (path.rfind(prefix, 0) != 0) continue;
        const char* root = std::getenv("SIMT_DRIVER");
        // No file has the empty path.
        return root ? root + std::string(path) : "";
    }
    for (const char* prefix : {"/proc/meminfo", "/proc/self/cgroup", "/sys/fs/cgroup"}) {
        const char* root = path.rfind(prefix, 0) == 0 ? std::getenv("SIMT_HOST") : nullptr;
        if (root) return root + std::string(path);
    }
    return std::string(path);
}

template <class Function>
Function* from_libc(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}
}  // namespace

extern "C" int access(const char* path, int mode) noexcept {
    return from_libc<int(const char*, int)>("access")(redirected(path).c_str(), mode);
}

// std::ifstream opens its file with this.
extern "C" FILE* fopen64(const char* path, const char* mode) {
    return from_libc<FILE*(const char*, const char*)>("fopen64")(redirected(path).c_str(), mode);
}

// Rust opens a file with this.
extern "C" int open64(const char* path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    const bool creates = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
    const mode_t mode = creates ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return from_libc<int(const char*, int, ...)>("open64")(redirected(path).c_str(), flags, mode);
}
