// Stand-in for the part of HIP that rocPRIM uses.
#pragma once
// The standard library goes first, so that it never sees the device-pass macros.
#include <algorithm>
#include <atomic>
#include <cassert>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>

#include "../simt/amdgcn.h"
#include "hip_runtime_api.h"
#include "hip_vector_types.h"
#include "texture_types.h"

// The most elements in one launch, 2^32 - 1 on a card. This brings the code for longer inputs within reach.
#define ROCPRIM_GRID_SIZE_LIMIT 300000u

// rocPRIM's own switches for its inline-assembly cache hints.
#define ROCPRIM_THREAD_LOAD_USE_CACHE_MODIFIERS 0
#define ROCPRIM_THREAD_STORE_USE_CACHE_MODIFIERS 0

#define __host__
#define __device__
#define __global__
#define __shared__ static  // sound because only one block runs at a time
#define __forceinline__ inline
#define __launch_bounds__(...)
#define HIP_DYNAMIC_SHARED(T, name) T* const name = static_cast<T*>(::simt::dynamic_lds);
#define __hip_assert(condition) assert(condition)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
// clang-format off
#define hipLaunchKernelGGL(kernel, grid, block, lds, stream, ...) kernel<<<grid, block, lds, stream>>>(__VA_ARGS__)
// clang-format on

constexpr int warpSize = simt::wave_size;
inline unsigned __lane_id() { return simt::lane; }
inline void __syncthreads() { simt::block_barrier(); }
inline float __fdividef(float a, float b) { return a / b; }
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}

inline unsigned long long __ballot(int p) { return simt::cross_lane(simt::Op::Ballot, p != 0); }
inline int __any(int p) { return __ballot(p) != 0; }
inline int __all(int p) { return __ballot(!p) == 0; }

// A shuffle stays within its aligned group of `width` lanes.
inline int __shfl(int v, int from, int width = warpSize) {
    return simt::pull(v, (simt::lane & -width) + (from & (width - 1)));
}
inline int __shfl_up(int v, unsigned d, int width = warpSize) {
    return simt::pull(v, unsigned(simt::lane & (width - 1)) >= d ? simt::lane - d : simt::lane);
}
inline int __shfl_down(int v, unsigned d, int width = warpSize) {
    return simt::pull(v, (simt::lane & (width - 1)) + d < unsigned(width) ? simt::lane + d : simt::lane);
}
inline int __shfl_xor(int v, int mask, int width = warpSize) {
    const int from = simt::lane ^ mask;
    return simt::pull(v, from < (simt::lane & -width) + width ? from : simt::lane);
}

inline unsigned __popc(unsigned x) { return __builtin_popcount(x); }
inline unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline unsigned __ffs(unsigned x) { return __builtin_ffs(x); }
inline unsigned __ffsll(unsigned long long x) { return __builtin_ffsll(x); }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
template <class A, class B>
constexpr std::common_type_t<A, B> min(A a, B b) {
    return b < a ? b : a;
}
template <class A, class B>
constexpr std::common_type_t<A, B> max(A a, B b) {
    return a < b ? b : a;
}

// Fibers switch only at barriers and cross-lane operations, so plain updates are atomic.
template <class T>
T atomicExch(T* p, std::common_type_t<T> v) {
    T old = *p;
    *p = v;
    return old;
}
template <class T>
T atomicAdd(T* p, std::common_type_t<T> v) {
    return atomicExch(p, *p + v);
}
template <class T>
T atomicOr(T* p, std::common_type_t<T> v) {
    return atomicExch(p, *p | v);
}
template <class T>
T atomicAnd(T* p, std::common_type_t<T> v) {
    return atomicExch(p, *p & v);
}
template <class T>
T atomicMin(T* p, std::common_type_t<T> v) {
    return atomicExch(p, std::min(*p, v));
}
template <class T>
T atomicMax(T* p, std::common_type_t<T> v) {
    return atomicExch(p, std::max(*p, v));
}
template <class T>
T atomicCAS(T* p, T expect, T v) {
    return atomicExch(p, *p == expect ? v : *p);
}
inline unsigned atomicInc(unsigned* p, unsigned top) { return atomicExch(p, *p >= top ? 0 : *p + 1); }
#define __hip_atomic_load(p, order, scope) __atomic_load_n(p, order)
#define __hip_atomic_store(p, v, order, scope) __atomic_store_n(p, v, order)
