// Records and accumulators, as words that stay in registers.
#pragma once
#include "device/core/key_order.hpp"

namespace rocprim_shim {

// `Size` bytes, which are loaded and stored `Align` bytes at a time. A field may span several words.
template <unsigned Size, unsigned Align>
struct alignas(Align) Packed {
    static constexpr unsigned word_bytes = Align < 4 ? Align : 4;
    using W = Word<word_bytes>;
    W words[Size / word_bytes];

    // The bit at which word `w` begins, counted from the start of the field at byte `offset`. The result is
    // negative if the word begins before the field.
    __device__ static int bit_in_field(int w, int offset) { return 8 * (w * int(word_bytes) - offset); }

    template <class T, unsigned Offset>
    __device__ T get() const {
        static_assert(Offset + sizeof(T) <= Size);
        CodeOf<T> bits = 0;
#pragma unroll
        for (unsigned w = Offset / word_bytes; w * word_bytes < Offset + sizeof(T); ++w) {
            const CodeOf<T> word = words[w];
            const int shift = bit_in_field(w, Offset);
            bits |= shift < 0 ? word >> -shift : word << shift;
        }
        return bit_cast<T>(Word<sizeof(T)>(bits));
    }

    // The field's bytes must be zero beforehand.
    template <unsigned Offset, class T>
    __device__ void set(T field) {
        static_assert(Offset + sizeof(T) <= Size);
        const CodeOf<T> bits = bit_cast<Word<sizeof(T)>>(field);
#pragma unroll
        for (unsigned w = Offset / word_bytes; w * word_bytes < Offset + sizeof(T); ++w) {
            const int shift = bit_in_field(w, Offset);
            words[w] |= W(shift < 0 ? bits << -shift : bits >> shift);
        }
    }
};

// An accumulator wider than this limit would not fit a thread's registers, and its unrolled moves would take
// minutes to compile. So such an accumulator stays in memory, and the next two overloads move it in loops.
constexpr unsigned most_bytes_in_registers = 128;

template <unsigned Size, Conditional<(Size > most_bytes_in_registers), bool, void> = true>
__device__ Packed<Size, 4> choose(bool condition, const Packed<Size, 4>& a, const Packed<Size, 4>& b) {
    Packed<Size, 4> chosen;
#pragma unroll 1
    for (unsigned w = 0; w < Size / 4; ++w) chosen.words[w] = condition ? a.words[w] : b.words[w];
    return chosen;
}

template <unsigned Size, class Exchange, Conditional<(Size > most_bytes_in_registers), bool, void> = true>
__device__ Packed<Size, 4> exchange_words(const Packed<Size, 4>& value, Exchange exchange) {
    Packed<Size, 4> exchanged;
#pragma unroll 1
    for (unsigned w = 0; w < Size / 4; ++w) exchanged.words[w] = exchange(value.words[w]);
    return exchanged;
}

// Returns `buffer[index]`, or a record of zeros if the index is outside the buffer. `Index` is an
// unsigned type that holds `len`.
template <class Record, class Index>
__device__ Record read_within(const Record* buffer, size_t len, Index index) {
    Record record = {};
    if (index < Index(len)) record = buffer[index];
    return record;
}

}  // namespace rocprim_shim
