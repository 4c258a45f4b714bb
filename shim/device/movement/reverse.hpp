// Computes: the elements in reverse order. Each element is made of words of type `W`.
// Method: a `ForEach` over the words of the first half. A thread swaps its word with the same word of the
//   mirror element, so the output may be the input.
// Shared memory and barriers: none.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

template <class W>
struct Reverse {
    const W* input;
    W* output;
    size_t len;
    size_t element_words;

    __device__ size_t mirror_of(size_t word) const {
        if (element_words == 1) return len - 1 - word;
        const size_t mirror_element = len - 1 - word / element_words;
        return mirror_element * element_words + word % element_words;
    }

    __device__ void operator()(size_t word) const {
        const size_t mirror = mirror_of(word);
        const W front = input[word];
        const W back = input[mirror];
        output[word] = back;
        output[mirror] = front;
    }
};

}  // namespace rocprim_shim
