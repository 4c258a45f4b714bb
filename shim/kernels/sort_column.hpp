// The keys or the values of a sort.
#pragma once
#include "rocprim_shim/sort.h"

namespace rocprim_shim::kernels {

struct Column {
    const char* input;
    char *output, *spare;
    size_t size;

    static Column of(rocprim_shim_sort_buffers b, size_t size) {
        if (size == 0) return {};
        return {static_cast<const char*>(b.input), static_cast<char*>(b.output), static_cast<char*>(b.spare),
                size};
    }
    Column from(size_t element) const {
        return {input + element * size, output + element * size, spare ? spare + element * size : nullptr,
                size};
    }

    // Where data lies that has this many moves between the two buffers to go, and so ends in the output.
    template <class W>
    __device__ W* before(unsigned moves) const {
        return reinterpret_cast<W*>(moves % 2 ? spare : output);
    }
};

}  // namespace rocprim_shim::kernels
