// The keys or the values of a sort.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

struct Column {
    const char* input;
    // It may be the input.
    char* output;
    // Null, or a second buffer that the sort may overwrite.
    char* spare;
    // The bytes in an element, or 0 if the sort has no values.
    size_t size;

    SHIM_FN static Column of(const void* input, void* output, void* spare, size_t size) {
        if (size == 0) return {};
        return {static_cast<const char*>(input), static_cast<char*>(output), static_cast<char*>(spare), size};
    }

    SHIM_FN static Column in_place(void* data, size_t size) { return of(data, data, nullptr, size); }

    SHIM_FN bool is_in_place() const { return input == output; }

    // The same column, from this element on.
    SHIM_FN Column from(size_t element) const {
        const size_t offset = element * size;
        return {input + offset, output + offset, spare ? spare + offset : nullptr, size};
    }

    template <class W>
    __device__ const W* input_as() const {
        return reinterpret_cast<const W*>(input);
    }

    template <class W>
    __device__ W* output_as() const {
        return reinterpret_cast<W*>(output);
    }

    // Each merge pass moves the data between the output and the spare. This is where the data must be when it
    // has `passes_left` to go, so that it ends in the output.
    template <class W>
    __device__ W* buffer_before(unsigned passes_left) const {
        return reinterpret_cast<W*>(passes_left % 2 ? spare : output);
    }
};

// Our sort kernels take values that are words of 4 or 8 bytes, or none. If there are any, this calls
// `function` with a value of that word.
template <class Function>
__device__ void with_value_word(const Column& values, Function function) {
    if (values.size == 4) function(uint32_t{});
    if (values.size == 8) function(uint64_t{});
}

}  // namespace rocprim_shim
