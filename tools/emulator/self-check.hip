// Checks a stand-in install: cross-lane operations, 16-bit floats, and one rocPRIM sort.
#include <hip/hip_runtime.h>

#include <numeric>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/rocprim_version.hpp>
#include <vector>

#define CHECK(x) \
    ((x) ? void() : (std::fprintf(stderr, "self-check: line %d: %s\n", __LINE__, #x), std::exit(1)))

template <class T>
struct Buffer {
    T* p;
    size_t n;
    explicit Buffer(size_t n) : n(n) { CHECK(!hipMalloc(&p, n * sizeof(T))); }
    explicit Buffer(const std::vector<T>& v) : Buffer(v.size()) {
        CHECK(!hipMemcpy(p, v.data(), n * sizeof(T), hipMemcpyHostToDevice));
    }
    ~Buffer() { CHECK(!hipFree(p)); }
    std::vector<T> read() const {
        std::vector<T> v(n);
        CHECK(!hipMemcpy(v.data(), p, n * sizeof(T), hipMemcpyDeviceToHost));
        return v;
    }
};

__global__ void count_odd_lanes(int* out) {
    int voters = 0;
    if (threadIdx.x % 2) voters = __popcll(__ballot(1));
    out[threadIdx.x] = __shfl(voters, 1);
}

int main() {
    Buffer<int> counts(128);
    count_odd_lanes<<<1, 128>>>(counts.p);
    CHECK(counts.read() == std::vector<int>(128, warpSize / 2));

    CHECK(__half(2049.f) == 2048.f && __half(2051.f) == 2052.f && __half(65520.f) == INFINITY);
    CHECK(__half(0x1p-24f) == 0x1p-24f && hip_bfloat16(257.f) == 256.f && hip_bfloat16(259.f) == 260.f);

    const size_t n = 10007;
    std::vector<__half> keys(n);
    std::vector<int> order(n);
    for (size_t i = 0; i < n; ++i) keys[i] = float(i * 7919 % 1000) / 4 - 100;
    std::iota(order.begin(), order.end(), 0);
    Buffer<__half> keys_in(keys), keys_out(n);
    Buffer<int> values_in(order), values_out(n);
    size_t bytes = 0;
    CHECK(!rocprim::radix_sort_pairs(nullptr, bytes, keys_in.p, keys_out.p, values_in.p, values_out.p, n));
    Buffer<char> temp(bytes);
    CHECK(!rocprim::radix_sort_pairs(temp.p, bytes, keys_in.p, keys_out.p, values_in.p, values_out.p, n));
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keys[a] < keys[b]; });
    CHECK(values_out.read() == order);
    std::printf("ok: rocPRIM %d, wave %d\n", ROCPRIM_VERSION, warpSize);
}
