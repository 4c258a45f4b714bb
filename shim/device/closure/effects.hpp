// What a closure's variables and checks become.
#pragma once
#include "device/block/cast.hpp"

namespace rocprim_shim::op {

// A variable holds each number as a word of 32 or 64 bits, since `vendor::through_branches` takes no other.
template <class T>
using Stored = CodeOf<T>;

template <class T>
__device__ Stored<T> stored(T value) {
    return vendor::through_branches(bits_of(value));
}

template <class T>
__device__ T unstored(Stored<T> word) {
    return from_bits<T>(vendor::through_branches(word));
}

// The word at `Offset + index`. The index is out of bounds only after a failed check.
template <unsigned Offset, class W, unsigned Len>
__device__ W& slot_within(W (&words)[Len], uint32_t index) {
    return words[Offset + lesser(index, Len - 1 - Offset)];
}

// The first check that failed in one call of a function.
struct FirstFault {
    bool exists = false;
    unsigned kind = 0;

    __device__ void check(uint8_t holds, unsigned kind_if_not) {
        if (!holds & !exists) kind = kind_if_not;
        exists |= !holds;
    }

    // `flags` has a word for each kind of fault, in pinned host memory.
    __device__ void raise(AtomicU64* flags) const {
        if (exists) vendor::store_relaxed(flags + kind, 1);
    }
};

}  // namespace rocprim_shim::op
