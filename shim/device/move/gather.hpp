// Computes: `output[i] = input[indices[i]]`, for elements of any size that are made of words of type `W`.
// Method: the output is taken as an array of words, and each thread copies striped words of it. So the words
//   of a wide element go to neighbouring threads, whose access coalesces.
// Shared memory and barriers: none.
#pragma once
#include "device/core/access.hpp"
#include "device/core/map.hpp"

namespace rocprim_shim {

template <class W>
struct Gather {
    static constexpr LaunchShape shape = {};
    const W* input;
    W* output;
    // They are within the input, so none is negative.
    LoadWord indices;
    size_t element_words;
    size_t output_words;

    static constexpr unsigned items = tuning::map_items;

    __device__ void operator()() const {
        for (size_t tile = blockIdx.x; tile * map_tile < output_words; tile += gridDim.x) {
            const size_t first = tile * map_tile + threadIdx.x;
            const auto exists = [&](unsigned k) { return first + k * block_threads < output_words; };
            size_t sources[items] = {};
            find_sources(first, exists, sources);
            W words[items] = {};
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (exists(k)) words[k] = input[sources[k]];
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (exists(k)) output[first + k * block_threads] = words[k];
        }
    }

    // For each of this thread's words of the output, from the word `first` on, finds its word of the input.
    template <class Exists>
    __device__ void find_sources(size_t first, Exists exists, size_t (&sources)[items]) const {
        // A division is slow, so only the first item has one. The others step on from it.
        size_t element = first / element_words;
        size_t word = first % element_words;
        const size_t element_step = block_threads / element_words;
        const size_t word_step = block_threads % element_words;
        with_word(indices.size, [&](auto index_word) {
            const auto* typed_indices = static_cast<const decltype(index_word)*>(indices.data);
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const size_t index = exists(k) ? typed_indices[element] : 0;
                sources[k] = index * element_words + word;
                element += element_step;
                word += word_step;
                if (word >= element_words) {
                    word -= element_words;
                    ++element;
                }
            }
        });
    }
};

}  // namespace rocprim_shim
