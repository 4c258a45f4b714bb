// Kernels with a fault that the model must catch, and their sound twins.
// usage: planted CASE [NUMBER]
#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "support.hpp"

// Several waves, at either width.
constexpr unsigned threads = 256;
constexpr unsigned buffer_bytes = 1001;

__global__ void write_byte(uint8_t* bytes, long at) { bytes[at] = 1; }

__global__ void read_byte(const uint8_t* bytes, long at, uint8_t* out) { *out = bytes[at + threadIdx.x]; }

__global__ void write_lds(long at, uint32_t* out) {
    __shared__ uint32_t words[threads];
    words[at] = 1;
    __syncthreads();
    *out = words[threadIdx.x];
}

// Only the first word is written, as the compiler would otherwise drop the array.
__global__ void read_unwritten_lds(long first, uint32_t* out) {
    __shared__ uint32_t words[threads];
    if (threadIdx.x == 0) words[first] = 0;
    __syncthreads();
    out[threadIdx.x] = words[threadIdx.x];
}

// Keeps the compiler from moving or merging the accesses on its two sides.
__device__ void barrier_unless(bool is_left_out) {
    asm volatile("" ::: "memory");
    if (!is_left_out) __syncthreads();
}

// Each step touches words that another wave touched in the step before. `missing` is the barrier to leave
// out.
__global__ void exchange(long missing, uint32_t* out) {
    __shared__ uint32_t words[threads];
    const unsigned mine = threadIdx.x;
    const unsigned opposite = threads - 1 - mine;
    words[mine] = mine;
    barrier_unless(missing == 1);
    out[mine] = words[opposite];
    barrier_unless(missing == 2);
    words[mine] = 2;
    barrier_unless(missing == 3);
    words[opposite] = 3;
    barrier_unless(missing == 4);
    atomicAdd(&words[0], 1);
    barrier_unless(missing == 5);
    out[mine] += words[0];
}

// It has the name of the one kernel whose waves may all write the same word.
__global__ void radix_sort_onesweep_iteration(bool is_barrier_missing, uint32_t value, uint32_t* out) {
    __shared__ uint32_t word;
    word = value;
    barrier_unless(is_barrier_missing);
    out[threadIdx.x] = word;
}

// It has the name of the one kernel that may read just past its LDS.
__global__ void segmented_radix_sort_impl(long read_at, long write_at, uint32_t* out) {
    __shared__ uint32_t words[threads];
    words[write_at] = 1;
    __syncthreads();
    *out = words[read_at];
}

enum Touch { plain_read, plain_write, atomic_read, atomic_write, atomic_update, touch_count };

// The first workgroup touches a word in one way, and the second a word `distance` further on in another.
__global__ void touch_words(long first_touch, long second_touch, long distance, uint32_t* words) {
    uint32_t* const word = words + blockIdx.x * distance + threadIdx.x;
    uint32_t* const seen = words + threads / 2 + blockIdx.x;
    switch (blockIdx.x == 0 ? first_touch : second_touch) {
    case plain_read: *seen = *word; break;
    case plain_write: *word = 1; break;
    case atomic_read: *seen = __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); break;
    case atomic_write: __hip_atomic_store(word, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); break;
    default: atomicAdd(word, 1);
    }
}

// The first lane of each wave records its wave's number, in the order in which they get there.
__global__ void record_order(uint32_t* count, uint32_t* order) {
    if (threadIdx.x % warpSize != 0) return;
    order[atomicAdd(count, 1)] = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
}

__global__ void find_cube_face(float* vector) {
    *vector = __builtin_amdgcn_cubeid(vector[0], vector[1], vector[2]);
}

__global__ void copy_words(const uint32_t* in, uint32_t* out) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    out[i] = in[i];
}

void print_zeros(const Buffer<uint32_t>& buffer) {
    const std::vector<uint32_t> words = buffer.to_host();
    std::printf("%td\n", std::count(words.begin(), words.end(), 0));
}

// `count` waves, all in one workgroup or each in its own.
void print_order(unsigned count, bool is_one_workgroup) {
    hipDeviceProp_t properties;
    check(hipGetDeviceProperties(&properties, 0));
    const unsigned workgroups = is_one_workgroup ? 1 : count;
    const Buffer<uint32_t> recorded(std::vector<uint32_t>{0});
    const Buffer<uint32_t> order(count);
    record_order<<<workgroups, count / workgroups * properties.warpSize>>>(recorded.data(), order.data());
    for (const uint32_t wave : order.to_host()) std::printf("%u ", wave);
}

int main(int count, char** arguments) {
    const long number = count > 2 ? std::atol(arguments[2]) : 0;
    const Buffer<uint8_t> bytes(buffer_bytes);
    const Buffer<uint32_t> words(threads);
    const std::map<std::string, std::function<void()>> cases = {
        {"write", [&] { write_byte<<<1, 1>>>(bytes.data(), number); }},
        {"read", [&] { read_byte<<<1, 1>>>(bytes.data(), number, bytes.data()); }},
        {"freed",
         [&] {
             // The runtime allocates at the first launch, and could be given the freed address.
             write_byte<<<1, 1>>>(bytes.data(), 0);
             check(hipDeviceSynchronize());
             uint8_t* const freed = Buffer<uint8_t>(buffer_bytes).data();
             write_byte<<<1, 1>>>(freed, 0);
         }},
        {"host-pointer", [] { write_byte<<<1, 1>>>(static_cast<uint8_t*>(std::malloc(1)), 0); }},
        {"lds", [&] { write_lds<<<1, 1>>>(number, words.data()); }},
        {"fresh-memory", [&] { print_zeros(words); }},
        {"fresh-lds",
         [&] {
             read_unwritten_lds<<<1, threads>>>(0, words.data());
             print_zeros(words);
         }},
        {"exchange", [&] { exchange<<<1, threads>>>(number, words.data()); }},
        {"same-word",
         [&] { touch_words<<<2, 1>>>(number / touch_count, number % touch_count, 0, words.data()); }},
        {"next-word", [&] { touch_words<<<2, 1>>>(plain_write, plain_write, 1, words.data()); }},
        {"spare-slot",
         [&] {
             radix_sort_onesweep_iteration<<<1, threads>>>(number == 1, 0, words.data());
             print_zeros(words);
         }},
        {"stray-read", [&] { segmented_radix_sort_impl<<<1, 1>>>(number, 0, words.data()); }},
        {"stray-write", [&] { segmented_radix_sort_impl<<<1, 1>>>(0, number, words.data()); }},
        {"order-of-waves", [&] { print_order(number, true); }},
        {"order-of-workgroups", [&] { print_order(number, false); }},
        {"cube-face", [&] { find_cube_face<<<1, 1>>>(reinterpret_cast<float*>(words.data())); }},
        {"copy",
         [&] {
             const Buffer<uint32_t> in(number * threads);
             const Buffer<uint32_t> out(number * threads);
             copy_words<<<number, threads>>>(in.data(), out.data());
         }},
    };
    cases.at(arguments[1])();
    check(hipDeviceSynchronize());
}
