// Reading and writing buffers whose element type is run-time data.
#pragma once
#include "map.hpp"
#include "ranks.hpp"
#include "rocprim_shim/column.h"

namespace rocprim_shim::kernels {

// Elements of `size` bytes, as unsigned numbers.
struct LoadLow {
    const void* data;
    size_t size;
    SHIM_FN uint64_t operator()(size_t i) const {
        uint64_t bits = 0;
        with_word(size, [&](auto word) { bits = static_cast<const decltype(word)*>(data)[i]; });
        return bits;
    }
};

// Integers of any type. A negative one reads as 2^63 or more.
struct LoadInteger {
    LoadLow load;
    uint64_t sign;

    static LoadInteger of(rocprim_shim_numbers integers) {
        require_index_type(integers.type);
        return {{integers.data, format_of(integers.type).size},
                Order<uint64_t>::of(integers.type, false).flip};
    }
    SHIM_FN uint64_t operator()(size_t i) const { return (load(i) ^ sign) - sign; }
};

// What a sort orders keys by.
struct LoadRank {
    LoadLow load;
    Ranks<uint64_t> ranks;

    static LoadRank of(const void* keys, Type type, bool descending, unsigned begin_bit = 0,
                       unsigned end_bit = 64) {
        require_built(type);
        return {{keys, format_of(type).size}, Ranks<uint64_t>::of(type, descending, begin_bit, end_bit)};
    }
    SHIM_FN uint64_t operator()(size_t i) const { return ranks.exact(load(i)); }
};

inline StoreLow store_integers(rocprim_shim_results results) {
    require_index_type(results.type);
    return {results.data, format_of(results.type).size};
}

// Moves single elements of a payload.
struct Mover {
    rocprim_shim_payload payload;
    size_t word;

    static Mover of(rocprim_shim_payload p) { return {p, widest_word(p.size, p.input, p.output)}; }
    SHIM_FN void operator()(size_t to, size_t from) const {
        with_word(word, [&](auto w) {
            using W = decltype(w);
            const size_t words = payload.size / sizeof(W);
            for (size_t k = 0; k < words; ++k)
                static_cast<W*>(payload.output)[to * words + k] =
                    static_cast<const W*>(payload.input)[from * words + k];
        });
    }
};

struct Position {
    SHIM_FN size_t operator()(size_t i) const { return i; }
};

template <class F>
struct Visit {
    F f;
    __device__ void operator()(size_t i, size_t) const { f(i); }
};

// Runs `f(i)` for each i below `len`.
template <class F>
void for_each(Call& call, size_t len, F f) {
    map(call, len, Position{}, Visit<F>{f});
}

}  // namespace rocprim_shim::kernels
