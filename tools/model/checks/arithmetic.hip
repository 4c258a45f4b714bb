// Compiles each expression for the GPU and for the CPU, and compares the bits over awkward operands.
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>

#include "support.hpp"

namespace {

constexpr size_t cases = 1 << 17;
constexpr unsigned threads = 256;

using Half = _Float16;

template <class T>
constexpr int fraction_bits = std::is_same_v<T, Half> ? 10 : std::numeric_limits<T>::digits - 1;

template <class T>
uint64_t bits_of(T value) {
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof value);
    return bits;
}

// Random bits, often with a long run of zeros or ones, which makes ties, carries and small numbers.
uint64_t awkward_bits(std::mt19937_64& random, int width) {
    const uint64_t bits = random();
    const uint64_t low = (uint64_t(1) << random() % width) - 1;
    const uint64_t choices[] = {bits, bits, bits & low, bits | low, bits & ~low, bits | ~low, low, ~low};
    return choices[random() % std::size(choices)];
}

// A float's exponent is drawn by itself, so that zeros, denormals, infinities and NaNs are common.
template <class T>
T awkward(std::mt19937_64& random) {
    constexpr int width = 8 * sizeof(T);
    uint64_t bits = awkward_bits(random, width);
    if constexpr (!std::is_integral_v<T>) {
        const uint64_t fraction = bits & ((uint64_t(1) << fraction_bits<T>)-1);
        bits = awkward_bits(random, width - fraction_bits<T>) << fraction_bits<T> | fraction;
    }
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

template <class T, class Result, class Expression>
__global__ void evaluate(const T* a, const T* b, Result* results, Expression expression) {
    const size_t i = blockIdx.x * threads + threadIdx.x;
    results[i] = expression(a[i], b[i]);
}

// Which NaN comes out is not specified.
template <class T>
bool is_same_value(T a, T b) {
    return bits_of(a) == bits_of(b) || (a != a && b != b);
}

template <class T, class Expression>
void compare(const char* name, Expression expression) {
    using Result = decltype(expression(T(), T()));
    std::mt19937_64 random(1);
    std::vector<T> a(cases);
    std::vector<T> b(cases);
    for (size_t i = 0; i < cases; ++i) {
        a[i] = awkward<T>(random);
        b[i] = awkward<T>(random);
    }
    const Buffer<T> device_a(a);
    const Buffer<T> device_b(b);
    const Buffer<Result> device_results(cases);
    evaluate<<<cases / threads, threads>>>(device_a.data(), device_b.data(), device_results.data(),
                                           expression);
    const std::vector<Result> results = device_results.to_host();
    for (size_t i = 0; i < cases; ++i) {
        const Result expected = expression(a[i], b[i]);
        if (is_same_value(results[i], expected)) continue;
        std::printf("%#lx and %#lx give %#lx, not %#lx\n", bits_of(a[i]), bits_of(b[i]), bits_of(results[i]),
                    bits_of(expected));
        require(false, name);
    }
}

#define COMPARE(T, expression) \
    compare<T>(#T ": " #expression, [](T a, [[maybe_unused]] T b) { return expression; })

// C++ leaves the conversion undefined outside the integer's range.
template <class Integer, class Float>
__host__ __device__ Integer truncated(Float value) {
    constexpr Float least = Float(std::numeric_limits<Integer>::min());
    constexpr Float greatest = Float(std::numeric_limits<Integer>::max());
    return value > least && value < greatest ? Integer(value) : 0;
}

struct Parts {
    double mantissa;
    int exponent;
};

// The exponent of an infinity or a NaN is not specified.
__host__ __device__ Parts parts_of(double value) {
    int exponent = 0;
    const double mantissa = std::frexp(value, &exponent);
    return {mantissa, std::isfinite(value) ? exponent : 0};
}

[[maybe_unused]] __device__ float sums[cases];

// On the GPU, it is the hardware's atomic update of global memory.
__host__ __device__ float add_in_memory(float a, float b) {
#ifdef __HIP_DEVICE_COMPILE__
    float* const sum = &sums[blockIdx.x * threads + threadIdx.x];
    *sum = a;
    unsafeAtomicAdd(sum, b);
    return *static_cast<volatile float*>(sum);
#else
    return a + b;
#endif
}

// It returns `constant`. The compiler knows only that all lanes have the same.
__host__ __device__ unsigned uniform(unsigned constant) {
#ifdef __HIP_DEVICE_COMPILE__
    asm volatile("" : "+s"(constant));
#endif
    return constant;
}

// The array stays in registers, and the indices are known only at run time.
__host__ __device__ uint32_t index_registers(uint32_t a, uint32_t b) {
    uint32_t __attribute__((ext_vector_type(32))) words;
    for (unsigned i = 0; i < 32; ++i) words[i] = a * i + b;
    words[uniform(5)] = a ^ b;
    return words[uniform(5)] + 3 * words[uniform(29)];
}

// The array is in private memory, and a function with a stack frame of its own reads it.
__host__ __device__ __attribute__((noinline)) uint32_t reverse_and_pick(const uint32_t* words, uint32_t at) {
    uint16_t reversed[100];
    for (unsigned i = 0; i < 100; ++i) reversed[99 - i] = uint16_t(words[i]);
    reversed[at / 100 % 100] += 1;
    return reversed[at % 100];
}

__host__ __device__ uint32_t index_private_memory(uint32_t a, uint32_t b) {
    uint32_t words[100];
    for (unsigned i = 0; i < 100; ++i) words[i] = a * i + b;
    words[a % 100] = b;
    return reverse_and_pick(words, b) + words[b % 100];
}

// To round a half's sum or product to a float first does not change the outcome.
void compare_halves() {
    COMPARE(Half, Half(a + b));
    COMPARE(Half, Half(a * b));
    COMPARE(Half, int(a < b));
    COMPARE(Half, float(a));
}

template <class Float>
void compare_floats() {
    COMPARE(Float, a + b);
    COMPARE(Float, a * b);
    COMPARE(Float, a / b);
    COMPARE(Float, std::fma(a, b, a));
    COMPARE(Float, int(a < b) + 2 * int(a == b));
    COMPARE(Float, Half(a));
    COMPARE(Float, truncated<int32_t>(a));
    COMPARE(Float, truncated<uint32_t>(a));
    COMPARE(Float, truncated<int64_t>(a));
    COMPARE(Float, truncated<uint64_t>(a));
}

template <class Integer>
void compare_integers() {
    using Unsigned = std::make_unsigned_t<Integer>;
    constexpr unsigned width = 8 * sizeof(Integer);
    COMPARE(Integer, Unsigned(a) * Unsigned(b) - Unsigned(b));
    // Neither 0 nor -1 divides every number.
    COMPARE(Integer, b == 0 || b == Integer(-1) ? 0 : a / b);
    COMPARE(Integer, b == 0 || b == Integer(-1) ? 0 : a % b);
    COMPARE(Integer, a >> Unsigned(b) % width);
    COMPARE(Integer, Unsigned(a) << Unsigned(b) % width);
    COMPARE(Integer, a < b ? a : b);
    COMPARE(Integer, __builtin_popcountll(Unsigned(a)));
    COMPARE(Integer, a == 0 ? 0 : __builtin_clzll(Unsigned(a)) * 64 + __builtin_ctzll(Unsigned(a)));
    COMPARE(Integer, float(a));
    COMPARE(Integer, double(a));
}

}  // namespace

int main() {
    compare_halves();
    compare_floats<float>();
    compare_floats<double>();
    COMPARE(float, add_in_memory(a, b));
    COMPARE(float, double(a));
    COMPARE(double, float(a));
    COMPARE(double, std::sqrt(a));
    COMPARE(double, parts_of(a).mantissa);
    COMPARE(double, parts_of(a).exponent);
    compare_integers<int32_t>();
    compare_integers<uint32_t>();
    compare_integers<int64_t>();
    compare_integers<uint64_t>();
    COMPARE(uint32_t, index_registers(a, b));
    COMPARE(uint32_t, index_private_memory(a, b));
    std::puts("right");
}
