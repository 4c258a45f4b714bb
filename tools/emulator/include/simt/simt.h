// Core of a CPU emulator of AMD's SIMT execution model: one fiber per GPU thread.
// Blocks run one after another; so do the waves of a block, between barriers.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>

#include "install.h"  // written by make-prefix: the HIP version, SIMT_ARCH and SIMT_WAVE

struct ihipStream_t;

struct dim3 {
    uint32_t x, y, z;
    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace simt {

constexpr int wave_size = SIMT_WAVE;
extern int lane;           // of the running fiber
extern void* dynamic_lds;  // of the running kernel

enum class Op : uint8_t {
    Pull,         // result = value of lane `peer`, or `fallback` if that lane is inactive
    Push,         // result = value that some lane sent here, or 0
    First,        // result = value of the lowest active lane
    Ballot,       // result = mask of the active lanes whose value is not 0
    WaveBarrier,  // no data
    Sleep,        // polling loop; lets the other lanes run
};

// Suspends this lane until its wave executes `op`. `convergent` and `nomerge` stop the
// optimiser from cloning or merging call sites, which identify the operation.
#ifdef __clang__
#define SIMT_CONVERGENT __attribute__((convergent, nomerge, noinline))
#else
#define SIMT_CONVERGENT __attribute__((noinline))
#endif
SIMT_CONVERGENT uint64_t cross_lane(Op op, uint32_t value = 0, int peer = 0, uint32_t fallback = 0);
SIMT_CONVERGENT void block_barrier();

struct Shape {
    dim3 grid, block;
    size_t lds_bytes;
    ihipStream_t* stream;
    int wave = wave_size;  // as the caller was compiled
    Shape(dim3 g, dim3 b, size_t lds = 0, ihipStream_t* s = nullptr)
        : grid(g), block(b), lds_bytes(lds), stream(s) {}
};
// Queues `kernel`, to run once per thread. A failure sets the HIP last error.
void launch(const char* name, Shape shape, std::function<void()> kernel);

[[noreturn]] void fatal(const char* what);

// Targets of rewrite.py.
template <class Kernel, class... Args>
void launch_with(const char* name, Shape s, Kernel kernel, Args... args) {
    launch(name, s, [=]() mutable { kernel(args...); });
}
inline void load128(__uint128_t& to, const void* from) { std::memcpy(&to, from, 16); }
inline void store128(void* to, __uint128_t from) { std::memcpy(to, &from, 16); }

}  // namespace simt
