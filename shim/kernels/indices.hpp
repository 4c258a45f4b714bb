// Making indices, and moving data by them.
#pragma once
#include "map.hpp"
#include "support/segments.hpp"

namespace rocprim_shim::kernels {

struct IndexInSegment {
    Segments segments;
    size_t segment;
    __device__ uint64_t operator()(size_t i) {
        if (!segments.begins) return segments.count == 1 ? i : i % segments.stride;
        segment = segments.first_reaching(i + 1, segment);
        return i - segments.begin(segment);
    }
};

// Writes each element's index in its segment, as a word of `size` bytes. The segments leave no gaps.
inline void number_elements(Call& call, const Segments& segments, void* indices, size_t size) {
    map(call, segments.covered, IndexInSegment{segments, 0}, StoreLow{indices, size});
}

template <class W>
struct LoadGathered {
    const W* from;
    const uint32_t* indices;
    size_t words;  // in an element
    __device__ W operator()(size_t i) const {
        return words == 1 ? from[indices[i]] : from[indices[i / words] * words + i % words];
    }
};

// to[i] = from[indices[i]], for elements of `size` bytes.
inline void gather(Call& call, void* to, const void* from, size_t size, const uint32_t* indices, size_t len) {
    with_word(widest_word(size, to, from), [&](auto word) {
        using W = decltype(word);
        const size_t words = size / sizeof(W);
        map(call, len * words, LoadGathered<W>{static_cast<const W*>(from), indices, words},
            StoreTo<W>{static_cast<W*>(to)});
    });
}

}  // namespace rocprim_shim::kernels
