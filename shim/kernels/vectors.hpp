// Reading an array of any alignment 16 bytes at a time.
#pragma once
#include "support/types.hpp"

namespace rocprim_shim::kernels {

template <class W>
struct alignas(16) Vector {
    static constexpr unsigned width = 16 / sizeof(W), bits = 8 * sizeof(W);
    uint64_t low, high;

    SHIM_FN static Vector filled(W element) {
        const uint64_t half = ~uint64_t(0) / W(~W(0)) * element;
        return {half, half};
    }
    SHIM_FN W operator[](unsigned j) const { return W((j < width / 2 ? low : high) >> j * bits % 64); }
    SHIM_FN bool operator==(const Vector& other) const { return low == other.low && high == other.high; }
};

// Positions count from the aligned address at or before the array, which is at `begin..end`.
template <class W>
struct Vectors {
    static constexpr unsigned width = Vector<W>::width;
    W* aligned;
    size_t begin, end;

    SHIM_FN static Vectors of(const void* data, size_t len) {
        const size_t begin = reinterpret_cast<uintptr_t>(data) % 16 / sizeof(W);
        return {static_cast<W*>(const_cast<void*>(data)) - begin, begin, begin + len};
    }
    SHIM_FN size_t count() const { return (end + width - 1) / width; }
    SHIM_FN bool holds(size_t position) const { return position >= begin && position < end; }
    SHIM_FN bool holds_vectors(size_t first, size_t last) const {
        return first * width >= begin && (last + 1) * width <= end;
    }
    SHIM_FN Vector<W>& vector(size_t v) const { return reinterpret_cast<Vector<W>*>(aligned)[v]; }

    // Positions outside the array read as `outside`.
    __device__ Vector<W> load(size_t v, W outside) const {
        if (holds_vectors(v, v)) return vector(v);
        Vector<W> loaded = Vector<W>::filled(outside);
        if (v * width >= end) return loaded;
#pragma unroll 1
        for (unsigned j = 0; j < width; ++j) {
            if (!holds(v * width + j)) continue;
            const uint64_t change = uint64_t(W(aligned[v * width + j] ^ outside)) << j * Vector<W>::bits % 64;
            loaded.low ^= j < width / 2 ? change : 0;
            loaded.high ^= j < width / 2 ? 0 : change;
        }
        return loaded;
    }

    // The vectors `first`, `first + step`, ..., with all the loads in flight at once.
    template <unsigned N>
    __device__ void load(Vector<W> (&loaded)[N], size_t first, size_t step, W outside) const {
        if (holds_vectors(first, first + (N - 1) * step)) {
#pragma unroll
            for (unsigned k = 0; k < N; ++k) loaded[k] = vector(first + k * step);
        } else {
#pragma unroll
            for (unsigned k = 0; k < N; ++k) loaded[k] = load(first + k * step, outside);
        }
    }
};

}  // namespace rocprim_shim::kernels
