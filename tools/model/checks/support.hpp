// What the check programs share. None of them uses the crate's code.
#pragma once
#include <hip/hip_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

inline void require(bool holds, const char* what) {
    if (holds) return;
    std::printf("wrong: %s\n", what);
    std::exit(1);
}

inline void check(hipError_t error) { require(error == hipSuccess, hipGetErrorString(error)); }

// Device memory of exactly that many elements.
template <class T>
class Buffer {
public:
    explicit Buffer(size_t len) : len_(len) { check(hipMalloc(&data_, len * sizeof(T))); }

    explicit Buffer(const std::vector<T>& host) : Buffer(host.size()) {
        check(hipMemcpy(data_, host.data(), len_ * sizeof(T), hipMemcpyHostToDevice));
    }

    Buffer(const Buffer&) = delete;
    ~Buffer() { check(hipFree(data_)); }

    T* data() const { return data_; }

    std::vector<T> to_host() const {
        std::vector<T> host(len_);
        check(hipMemcpy(host.data(), data_, len_ * sizeof(T), hipMemcpyDeviceToHost));
        return host;
    }

private:
    T* data_ = nullptr;
    size_t len_;
};
