// Computes: `output[i] = input[indices[i]]`. The elements have any size, and are made of words of type `W`.
// Method: the output is taken as an array of words, and each thread copies a striped share of those words. So
//   the words of a wide element go to neighbouring threads, whose access coalesces.
// Shared memory and barriers: none.
#pragma once
#include "device/block/alarm.hpp"
#include "device/core/access.hpp"
#include "device/core/map.hpp"
#include "device/core/segments.hpp"
#include "device/core/tuning.hpp"
#include "device/core/vectors.hpp"
#include "device/movement/tuning.hpp"

namespace rocprim_shim {

template <class W>
__device__ void copy_word(W& to, const W& from) {
    to = from;
}

// Copies field by field. Assigning a whole `Vector` is a copy of bytes, which makes AMD's compiler keep an
// array of vectors in memory instead of registers.
template <class W>
__device__ void copy_word(Vector<W>& to, const Vector<W>& from) {
    to = {from.low, from.high};
}

// Maps each word of a gather's output to the word of the input that it copies.
struct IndexedWords {
    LoadWord indices;
    // An index at or above this limit is outside the buffer. A negative index, read as an unsigned word, is
    // never below the limit.
    uint64_t limit;
    size_t element_words;
    // The number of words in the output.
    size_t word_count;
    // Raised by an index outside the buffer.
    Alarm alarm;

    static constexpr unsigned items = tuning::map_items;

    // Sets `found[k]` to the address in `buffer` of the source of output word `first + k * block_threads`. If
    // the index is out of range, the address is in `outside` instead, which is a fallback element. The
    // address is null if that fallback is null, or if the word is past the end of the output.
    template <class W>
    __device__ void find(size_t first, W* buffer, W* outside, W* (&found)[items]) const {
        // A division is slow, so only the first item has one. Each later item adds a fixed step to the item
        // before it.
        size_t element = first / element_words;
        size_t word = first % element_words;
        const size_t element_step = block_threads / element_words;
        const size_t word_step = block_threads % element_words;
        bool has_fault = false;
        with_word(indices.size, [&](auto index_word) {
            const auto* typed_indices = static_cast<const decltype(index_word)*>(indices.data);
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const bool exists = first + k * block_threads < word_count;
                const size_t index = exists ? typed_indices[element] : 0;
                has_fault |= exists & (index >= limit);
                W* const start = index < limit ? buffer + index * element_words : outside;
                found[k] = exists && start ? start + word : nullptr;
                element += element_step;
                word += word_step;
                if (word >= element_words) {
                    word -= element_words;
                    ++element;
                }
            }
        });
        if (has_fault) alarm.raise();
    }
};

template <class W>
struct Gather {
    static constexpr LaunchShape shape = {};
    const W* input;
    W* output;
    IndexedWords words;
    // The element that an index outside the input gives. If the pointer is null, such an index gives zeros.
    const W* fallback;

    static constexpr unsigned items = IndexedWords::items;

    __device__ void operator()() const {
        for (size_t tile = blockIdx.x; tile * map_tile < words.word_count; tile += gridDim.x) {
            const size_t first = tile * map_tile + threadIdx.x;
            const W* sources[items];
            words.find(first, input, fallback, sources);
            W loaded[items] = {};
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (sources[k]) copy_word(loaded[k], *sources[k]);
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (first + k * block_threads < words.word_count)
                    copy_word(output[first + k * block_threads], loaded[k]);
        }
    }
};

// A gather for wide elements that are read more than once. A slab is a fixed range of words within each
// element. The kernel gathers one slab of every element before it starts the next slab, so that the repeated
// reads find the input in the cache. A tile is one slab of some consecutive output elements.
struct GatherSlabs {
    static constexpr LaunchShape shape = {};
    using W = Vector<uint32_t>;
    Gather<W> gather;
    size_t len;

    static constexpr unsigned items = tuning::map_items;
    static constexpr unsigned slab_words = tuning::gather_slab_vectors;
    static constexpr unsigned round_len = block_threads / slab_words;

    SHIM_FN size_t tiles_per_slab() const { return divide_up(len, items * round_len); }
    SHIM_FN size_t tile_count() const {
        return tiles_per_slab() * divide_up(gather.words.element_words, slab_words);
    }

    __device__ void operator()() const {
        const size_t element_words = gather.words.element_words;
        for (size_t tile = blockIdx.x; tile < tile_count(); tile += gridDim.x) {
            const size_t word = tile / tiles_per_slab() * slab_words + threadIdx.x % slab_words;
            if (word >= element_words) continue;
            const size_t first = tile % tiles_per_slab() * items * round_len + threadIdx.x / slab_words;
            uint64_t indices[items];
            const auto element_of = [&](unsigned k) { return lesser(first + k * round_len, len - 1); };
            gather.words.indices.load_items(element_of, indices);
            W loaded[items] = {};
            bool has_fault = false;
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const bool is_inside = indices[k] < gather.words.limit;
                has_fault |= !is_inside;
                const W* const source =
                    is_inside ? gather.input + indices[k] * element_words : gather.fallback;
                if (source) copy_word(loaded[k], source[word]);
            }
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const size_t element = first + k * round_len;
                if (element < len) copy_word(gather.output[element * element_words + word], loaded[k]);
            }
            if (has_fault) gather.words.alarm.raise();
        }
    }
};

// A test for `FindFirst`.
struct IsOutOfRange {
    static constexpr unsigned items = tuning::map_items;
    LoadInteger indices;
    // Index i must be below the length of segment i.
    Segments limits;

    SHIM_FN size_t item_count() const { return limits.count; }

    template <class IndexOf>
    __device__ uint32_t suspects(IndexOf index_of) const {
        uint32_t faulty = 0;
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            faulty |= uint32_t(indices(index_of(k)) >= limits.length(index_of(k))) << k;
        return faulty;
    }

    // Every suspect is faulty.
    __device__ size_t first_fault(size_t i) const { return i; }
};

}  // namespace rocprim_shim
