// Makes and compares data on the device, since moving gigabytes through the host would take most of a run.
#ifdef __HIPCC__
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>
using Stream = hipStream_t;
#else
#include <cuda_fp16.h>
using Stream = cudaStream_t;
#endif

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace bench {

constexpr unsigned threads = 256;

// At least one, and no more than have work.
unsigned blocks_for(size_t len) { return unsigned(std::min<size_t>(len / threads + 1, 1024)); }

// As in src/gpu/data.rs.
enum Pattern : uint32_t {
    Bits,
    Normal,
    Sparse,
    Equal,
    Sorted,
    MostlyLowest,
    Ties,
    Prefixes,
    LongRun,
    Zipf,
    HalfZero,
    Runs,
    HotBucket,
    SignedZeros,
    Decoys,
    Reversed
};
enum Format : uint32_t { Unsigned, Signed, F16, BF16, F32, F64 };

struct Recipe {
    void* data;
    size_t len, size;
    Format format;
    Pattern pattern;
    uint32_t parameter;
    uint64_t seed;
};

__device__ uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

template <class To, class From>
__device__ To bits_as(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

__device__ uint64_t encode(const Recipe& r, double x) {
    switch (r.format) {
    case F16: return bits_as<uint16_t>(__float2half(float(x)));
    case BF16: return bits_as<uint32_t>(float(x)) >> 16;
    case F32: return bits_as<uint32_t>(float(x));
    case F64: return bits_as<uint64_t>(x);
    default: return uint64_t(int64_t(x));
    }
}

__device__ uint64_t element(const Recipe& r, size_t i) {
    const uint64_t random = mix((i + 1) * 0x9E3779B97F4A7C15 + r.seed);
    const double radius = sqrt(-2 * log(double((random >> 32) + 1) * 0x1p-32));
    const double normal = radius * cos(double(uint32_t(random)) * 0x1p-32 * 6.283185307179586);
    switch (r.pattern) {
    case Bits:
    case Decoys: return random >> (64 - r.parameter);
    case Normal: return encode(r, r.format <= Signed ? normal * 1000 + 20000 : normal);
    case Sparse: return encode(r, random % (r.len / 64 + 1) == 0);
    case Equal: return encode(r, 1);
    case Sorted: return encode(r, double(i) * (r.size == 2 ? 60000.0 / double(r.len) : 1));
    case Reversed: return encode(r, double(r.len - i));
    case MostlyLowest: return encode(r, random % 4096 == 0 ? normal : r.format <= Signed ? 0 : -INFINITY);
    case Ties: return encode(r, double(random % r.parameter));
    case Prefixes: return mix(random % r.parameter) << 32 | random >> 32;
    case LongRun: return random % r.parameter == 0 ? uint64_t(0x80000000) << 32 | random >> 32 : random;
    case Zipf: return encode(r, pow(double(r.parameter), double(random >> 11) * 0x1p-53) - 1);
    case HalfZero: return encode(r, random >> 63 ? 0 : double(random % r.parameter));
    case HotBucket: return random >> 63 ? uint32_t(random) : 0x8000'0000 + random % r.parameter;
    case SignedZeros: return encode(r, mix(random) >> 63 ? normal : copysign(0.0, normal));
    default: return encode(r, double((i + mix(i / r.parameter) % r.parameter) / r.parameter % 200));
    }
}

__device__ void store(const Recipe& r, size_t i, uint64_t bits) {
    if (r.size == 1) static_cast<uint8_t*>(r.data)[i] = uint8_t(bits);
    if (r.size == 2) static_cast<uint16_t*>(r.data)[i] = uint16_t(bits);
    if (r.size == 4) static_cast<uint32_t*>(r.data)[i] = uint32_t(bits);
    if (r.size == 8) static_cast<uint64_t*>(r.data)[i] = bits;
}

__global__ void fill(Recipe r) {
    for (size_t i = blockIdx.x * threads + threadIdx.x; i < r.len; i += gridDim.x * threads)
        store(r, i, element(r, i));
}

// The sorts sample up to this many runs of keys, at the positions that `hash_below` gives in the shim.
constexpr unsigned sampled_runs = 1 << 16;
constexpr unsigned sampled_run_len = 4;

// Gives those keys any bits at all. A thread for each run.
__global__ void plant_decoys(Recipe r) {
    const uint64_t run = blockIdx.x * threads + threadIdx.x;
    const uint64_t hash = (run * 0x9E3779B97F4A7C15) >> 32;
    const size_t first = (hash * r.len) >> 32;
    for (size_t i = first; i < first + sampled_run_len && i < r.len; ++i) store(r, i, mix(i + r.seed));
}

__global__ void compare(const uint8_t* a, const uint8_t* b, size_t bytes, uint32_t* different) {
    for (size_t i = blockIdx.x * threads + threadIdx.x; i < bytes; i += gridDim.x * threads)
        if (a[i] != b[i]) *different = 1;
}

}  // namespace bench

using namespace bench;

extern "C" void bench_fill(const Recipe* recipe, void* stream) {
    fill<<<blocks_for(recipe->len), threads, 0, Stream(stream)>>>(*recipe);
    if (recipe->pattern == Decoys)
        plant_decoys<<<sampled_runs / threads, threads, 0, Stream(stream)>>>(*recipe);
}

extern "C" void bench_compare(const uint8_t* a, const uint8_t* b, size_t bytes, uint32_t* different,
                              void* stream) {
    compare<<<blocks_for(bytes), threads, 0, Stream(stream)>>>(a, b, bytes, different);
}
