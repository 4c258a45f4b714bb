// A column is the buffers of either the keys or the values of a sort.
#pragma once
#include "device/core/access.hpp"

namespace rocprim_shim {

struct Column {
    const char* input;
    // The output may be the same buffer as the input.
    char* output;
    // Null, or a buffer of the same size that the sort may overwrite. With the output it forms a
    // double buffer.
    char* spare;
    // The bytes in an element, or 0 if the sort has no values.
    size_t size;

    SHIM_FN static Column of(const void* input, void* output, void* spare, size_t size) {
        if (size == 0) return {};
        return {static_cast<const char*>(input), static_cast<char*>(output), static_cast<char*>(spare), size};
    }

    SHIM_FN static Column in_place(void* data, size_t size) { return of(data, data, nullptr, size); }

    SHIM_FN bool is_in_place() const { return input == output; }

    // Whether the elements are aligned words of 4 or 8 bytes, or the column is absent.
    SHIM_FN bool has_words() const {
        return size == 0 || (size >= 4 && widest_word(size, input, output, spare) == size);
    }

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

    // Each merge pass moves the data between the output and the spare. This is the buffer that must hold the
    // data when `passes_left` passes remain, so that the last pass ends in the output.
    template <class W>
    __device__ W* buffer_before(unsigned passes_left) const {
        return reinterpret_cast<W*>(passes_left % 2 ? spare : output);
    }
};

// Calls `function` with a value of the values' word type, or does nothing if there are no values.
// `values.has_words()` must hold.
template <class Function>
__device__ void with_value_word(const Column& values, Function function) {
    if (values.size == 4) function(uint32_t{});
    if (values.size == 8) function(uint64_t{});
}

// Selects one word of each element of a column. An element consists of `Stride` words.
template <class W, unsigned Stride = 1>
struct ElementPart {
    using Word = W;
    static constexpr unsigned stride = Stride;
    unsigned word;

    __device__ const W* input(const Column& column) const { return column.input_as<W>() + word; }
    __device__ W* output(const Column& column, uint32_t element) const {
        return column.output_as<W>() + size_t(element) * Stride + word;
    }
};

// Calls `function` with an `ElementPart` for each word of the values. Values pass through the shared memory
// that held the keys, so values that are wider than the keys are moved in two halves.
template <class Code, class Function>
__device__ void for_each_value_part(const Column& values, Function function) {
    with_value_word(values, [&](auto value) {
        using W = Word<lesser(sizeof value, sizeof(Code))>;
        constexpr unsigned parts = sizeof value / sizeof(W);
#pragma unroll 1
        for (unsigned word = 0; word < parts; ++word) function(ElementPart<W, parts>{word});
    });
}

// Moves values that are not aligned words of 4 or 8 bytes between the output and the spare. The direction
// follows `Column::buffer_before`.
struct OpaqueValues {
    CopyElement to_output;
    CopyElement to_spare;

    SHIM_FN static OpaqueValues of(const Column& values) {
        return {CopyElement::of(values.spare, values.output, values.size),
                CopyElement::of(values.output, values.spare, values.size)};
    }

    // The block copies `count` values into the buffer that must hold them when `passes_left` passes
    // remain. `route(i, to, from)` sets the destination and the source of value i, and returns whether
    // that value exists.
    template <class Route>
    __device__ void move(unsigned passes_left, uint32_t count, Route route) const {
        const CopyElement copy = passes_left % 2 ? to_spare : to_output;
        for (size_t i = threadIdx.x; i < copy.parts_in(count); i += block_threads) {
            uint32_t to;
            uint32_t from;
            if (route(uint32_t(copy.element_of(i)), to, from)) copy.copy_part(to, from, copy.part_of(i));
        }
    }
};

// Takes the place of `OpaqueValues` in a kernel whose values are words.
struct WordValues {};

}  // namespace rocprim_shim
