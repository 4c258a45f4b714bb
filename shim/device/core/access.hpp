// Functions that read or write element i of a buffer. In most, the element's type is run-time data, so that
// one kernel serves every type.
#pragma once
#include "device/core/key_order.hpp"

namespace rocprim_shim {

// Element i is i.
struct LoadIndex {
    SHIM_FN size_t operator()(size_t i) const { return i; }
};

template <class T>
struct LoadFrom {
    const T* data;
    SHIM_FN T operator()(size_t i) const { return data[i]; }
};

template <class T>
struct StoreTo {
    T* data;
    SHIM_FN void operator()(size_t i, const T& value) const { data[i] = value; }
};

// Words of `size` bytes, extended with zeros.
struct LoadWord {
    const void* data;
    size_t size;

    SHIM_FN uint64_t operator()(size_t i) const {
        uint64_t bits = 0;
        with_word(size, [&](auto word) { bits = static_cast<const decltype(word)*>(data)[i]; });
        return bits;
    }
};

// Stores the low `size` bytes of each value.
struct StoreWord {
    void* data;
    size_t size;

    __device__ void operator()(size_t i, uint64_t value) const {
        with_word(size, [&](auto word) {
            using W = decltype(word);
            static_cast<W*>(data)[i] = W(value);
        });
    }
};

// Extends an integer to 64 bits. `sign_bit` is 0 for an unsigned one.
SHIM_FN uint64_t extend_sign(uint64_t bits, uint64_t sign_bit) { return (bits ^ sign_bit) - sign_bit; }

// Integers of any type. A negative one reads as 2^63 or more.
struct LoadInteger {
    LoadWord words;
    uint64_t sign_bit;

    SHIM_FN static LoadInteger of(const void* data, Format format) {
        return {{data, format.size}, format.kind == Kind::Signed ? format.top_bit() : 0};
    }
    SHIM_FN uint64_t operator()(size_t i) const { return extend_sign(words(i), sign_bit); }
};

// The ranks of keys of any type.
struct LoadRank {
    LoadWord keys;
    KeyOrder<uint64_t> order;

    SHIM_FN static LoadRank of(const void* keys, Format format, bool descending) {
        return {{keys, format.size}, KeyOrder<uint64_t>::of(format, descending)};
    }
    SHIM_FN uint64_t operator()(size_t i) const { return order.rank(keys(i)); }
};

// The size of the widest word in which elements of `size` bytes at these addresses can be moved.
template <class... Pointers>
SHIM_FN size_t widest_word(size_t size, Pointers... pointers) {
    const size_t all_bits = (size | ... | reinterpret_cast<uintptr_t>(pointers)) | sizeof(uint64_t);
    const size_t lowest_bit = all_bits & -all_bits;
    return lowest_bit;
}

// Copies one opaque element of any size and alignment, from the input to the output.
struct CopyElement {
    const void* input;
    void* output;
    size_t size;
    size_t word_size;

    SHIM_FN static CopyElement of(const void* input, void* output, size_t size) {
        return {input, output, size, widest_word(size, input, output)};
    }

    SHIM_FN void operator()(size_t to, size_t from) const {
        with_word(word_size, [&](auto word) {
            using W = decltype(word);
            const size_t words = size / sizeof(W);
            for (size_t k = 0; k < words; ++k)
                static_cast<W*>(output)[to * words + k] = static_cast<const W*>(input)[from * words + k];
        });
    }
};

}  // namespace rocprim_shim
