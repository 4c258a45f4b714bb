// Accessing an array of any alignment 16 bytes at a time.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

// The widest load that a thread can make.
constexpr unsigned vector_bytes = 16;
constexpr unsigned cache_line_bytes = 128;

// 16 bytes, as words of type `W`.
template <class W>
struct alignas(vector_bytes) Vector {
    static constexpr unsigned width = vector_bytes / sizeof(W);
    uint64_t low;
    uint64_t high;

    SHIM_FN static Vector filled(W element) {
        constexpr uint64_t one_in_each_word = all_ones<uint64_t> / all_ones<W>;
        const uint64_t half = one_in_each_word * element;
        return {half, half};
    }

    SHIM_FN W operator[](unsigned index) const {
        const uint64_t half = is_in_low(index) ? low : high;
        return W(half >> shift_of(index));
    }

    SHIM_FN bool operator==(const Vector& other) const { return low == other.low && high == other.high; }

    // XORs `bits` into element `index`.
    SHIM_FN void invert(unsigned index, W bits) {
        const uint64_t change = uint64_t(bits) << shift_of(index);
        low ^= is_in_low(index) ? change : 0;
        high ^= is_in_low(index) ? 0 : change;
    }

    // XORs `bits` into the elements `begin..end`.
    SHIM_FN void invert_range(unsigned begin, unsigned end, W bits) {
        const uint64_t half = filled(bits).low;
        low ^= half & (low_half_below(end) ^ low_half_below(begin));
        high ^= half & (high_half_below(end) ^ high_half_below(begin));
    }

    // Stores element j at `elements[j]` if bit j of `mask` is set. `elements` may have any alignment.
    __device__ void store_masked(W* elements, uint32_t mask) const {
        if (mask == low_bits(width) && is_aligned(elements)) {
            *reinterpret_cast<Vector*>(elements) = {low, high};
        } else {
#pragma unroll
            for (unsigned j = 0; j < width; ++j)
                if (mask >> j & 1) elements[j] = (*this)[j];
        }
    }

    SHIM_FN static bool is_aligned(const W* elements) {
        return reinterpret_cast<uintptr_t>(elements) % vector_bytes == 0;
    }

private:
    // The bits of each half that belong to the elements before `index`.
    SHIM_FN static uint64_t low_half_below(unsigned index) {
        return low_bits(lesser(index, width / 2) * 8 * sizeof(W));
    }
    SHIM_FN static uint64_t high_half_below(unsigned index) {
        return low_bits((greater(index, width / 2) - width / 2) * 8 * sizeof(W));
    }

    SHIM_FN static bool is_in_low(unsigned index) { return index < width / 2; }
    SHIM_FN static unsigned shift_of(unsigned index) { return (index * unsigned(8 * sizeof(W))) % 64; }
};

// 16 bytes, as an array of words. Unlike a `Vector`, it must be indexed by constants alone.
template <class W>
struct alignas(vector_bytes) WordVector {
    W words[vector_bytes / sizeof(W)];
};

// An array, viewed as aligned vectors. `aligned` is the last 16-byte boundary at or before the array's start.
// A position counts elements from `aligned`, and the array is at the positions `begin..end`. So the first and
// last vectors may be partly outside the array.
template <class W>
struct VectorView {
    static constexpr unsigned width = Vector<W>::width;
    W* aligned;
    size_t begin;
    size_t end;

    SHIM_FN static VectorView of(const void* data, size_t len) {
        const size_t begin = (reinterpret_cast<uintptr_t>(data) % vector_bytes) / sizeof(W);
        return {static_cast<W*>(const_cast<void*>(data)) - begin, begin, begin + len};
    }

    SHIM_FN size_t vector_count() const { return (end + width - 1) / width; }
    SHIM_FN bool holds(size_t position) const { return position >= begin && position < end; }
    // Whether the vectors `first..=last` lie wholly in the array.
    SHIM_FN bool holds_vectors(size_t first, size_t last) const {
        return first * width >= begin && (last + 1) * width <= end;
    }
    // Vector `index` must lie wholly in the array.
    SHIM_FN Vector<W>& vector(size_t index) const { return reinterpret_cast<Vector<W>*>(aligned)[index]; }

    // Loads a vector that may be partly or wholly outside the array. Positions outside the array are not
    // accessed, and read as `padding`.
    __device__ Vector<W> load(size_t index, W padding) const {
        if (holds_vectors(index, index)) return vector(index);
        Vector<W> loaded = Vector<W>::filled(padding);
        if (index * width >= end) return loaded;
#pragma unroll 1
        for (unsigned j = 0; j < width; ++j) {
            const size_t position = index * width + j;
            if (holds(position)) loaded.invert(j, W(aligned[position] ^ padding));
        }
        return loaded;
    }

    // Loads the vectors `first`, `first + step`, ..., with all the loads in flight at once.
    template <unsigned Count>
    __device__ void load(Vector<W> (&loaded)[Count], size_t first, size_t step, W padding) const {
        if (holds_vectors(first, first + (Count - 1) * step)) {
#pragma unroll
            for (unsigned k = 0; k < Count; ++k) loaded[k] = vector(first + k * step);
        } else {
#pragma unroll
            for (unsigned k = 0; k < Count; ++k) loaded[k] = load(first + k * step, padding);
        }
    }
};

}  // namespace rocprim_shim
