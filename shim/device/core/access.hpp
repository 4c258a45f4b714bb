// Functors that read or write element i of a buffer. Most of them take the element's type as run-time data,
// so that one kernel serves every type.
#pragma once
#include "device/core/key_order.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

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

// Loads words of `size` bytes, and zero-extends them to 64 bits.
struct LoadWord {
    const void* data;
    size_t size;

    SHIM_FN uint64_t operator()(size_t i) const {
        uint64_t bits = 0;
        with_word(size, [&](auto word) { bits = static_cast<const decltype(word)*>(data)[i]; });
        return bits;
    }

    // Sets each `items[k]` to the word at `position_of(k)`, with all the loads in flight at once.
    template <class PositionOf, unsigned Count>
    __device__ void load_items(PositionOf position_of, uint64_t (&items)[Count]) const {
        with_word(size, [&](auto word) {
#pragma unroll
            for (unsigned k = 0; k < Count; ++k)
                items[k] = static_cast<const decltype(word)*>(data)[position_of(k)];
        });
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

// Sign-extends an integer to 64 bits. For an unsigned integer, pass a `sign_bit` of 0.
SHIM_FN uint64_t extend_sign(uint64_t bits, uint64_t sign_bit) { return (bits ^ sign_bit) - sign_bit; }

// Loads integers of any type as `uint64_t`. A negative integer reads as 2^63 or more.
struct LoadInteger {
    LoadWord words;
    uint64_t sign_bit;

    SHIM_FN static LoadInteger of(const void* data, Format format) {
        return {{data, format.size}, format.kind == Kind::Signed ? format.top_bit() : 0};
    }
    SHIM_FN uint64_t operator()(size_t i) const { return extend_sign(words(i), sign_bit); }
};

// Loads keys of any type, and returns their ranks (see `KeyOrder::rank`).
struct LoadRank {
    LoadWord keys;
    KeyOrder<uint64_t> order;
    // Whether every NaN has the greatest rank.
    bool nans_last = false;

    SHIM_FN static LoadRank of(const void* keys, Format format, bool descending, bool nans_last = false) {
        return {{keys, format.size}, KeyOrder<uint64_t>::of(format, descending), nans_last};
    }
    SHIM_FN uint64_t operator()(size_t i) const { return of_key(keys(i)); }
    SHIM_FN uint64_t of_key(uint64_t key) const { return order.rank(key, nans_last); }
};

// The size of the widest word in which elements of `size` bytes at these addresses can be moved.
template <class... Pointers>
SHIM_FN size_t widest_word(size_t size, Pointers... pointers) {
    const size_t all_bits = (size | ... | reinterpret_cast<uintptr_t>(pointers)) | sizeof(uint64_t);
    const size_t lowest_bit = all_bits & -all_bits;
    return lowest_bit;
}

// Copies opaque elements of any size and alignment, from the input to the output.
struct CopyElement {
    const void* input;
    void* output;
    size_t size;
    size_t word_size;
    // A wide element is split into 2^part_bits parts, which neighbouring threads copy. The parts interleave:
    // part p has the words p, p + 2^part_bits, and so on.
    unsigned part_bits;

    SHIM_FN static CopyElement of(const void* input, void* output, size_t size) {
        const size_t word_size = widest_word(size, input, output);
        const bool is_wide = size > tuning::copy_bytes_for_one_thread;
        unsigned part_bits = 0;
        while (is_wide && (tuning::copy_words_per_part << part_bits) < size / word_size) ++part_bits;
        return {input, output, size, word_size, part_bits};
    }

    // `count` elements have `parts_in(count)` parts in all. Among those parts, number i is part `part_of(i)`
    // of element `element_of(i)`.
    SHIM_FN size_t parts_in(size_t count) const { return count << part_bits; }
    SHIM_FN size_t element_of(size_t i) const { return i >> part_bits; }
    SHIM_FN size_t part_of(size_t i) const { return i - (element_of(i) << part_bits); }

    // Copies a whole element.
    SHIM_FN void operator()(size_t to, size_t from) const { copy_words(to, from, 0, 1); }
    SHIM_FN void copy_part(size_t to, size_t from, size_t part) const {
        copy_words(to, from, part, parts_in(1));
    }

private:
    SHIM_FN void copy_words(size_t to, size_t from, size_t first, size_t step) const {
        with_word(word_size, [&](auto word) {
            using W = decltype(word);
            const size_t words = size / sizeof(W);
            for (size_t k = first; k < words; k += step)
                static_cast<W*>(output)[to * words + k] = static_cast<const W*>(input)[from * words + k];
        });
    }
};

}  // namespace rocprim_shim
