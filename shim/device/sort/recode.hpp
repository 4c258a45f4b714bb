// Computes: a reversible change of the keys, which lets a base variant of the vendor's radix sort order them.
//   src/sort/variants.hpp defines the base variants.
// Method: `Map`. Inverting some bits turns a descending sort into an ascending one, and signed integers into
//   unsigned ones. If the vendor cannot sort by the bit range where it lies, the key is then rotated right.
// Shared memory and barriers: none.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

template <class W>
struct LoadRecoded {
    const W* keys;
    W flip;
    // The bits to rotate by, which are fewer than the key has.
    unsigned rotation;
    bool undoes;

    static constexpr unsigned width = 8 * sizeof(W);

    __device__ static W rotate_right(W word, unsigned by) {
        return W((word >> by) | (word << ((width - by) % width)));
    }

    __device__ W operator()(size_t i) const {
        const W key = keys[i];
        const W recoded = rotate_right(W(key ^ flip), rotation);
        const W restored = W(rotate_right(key, (width - rotation) % width) ^ flip);
        return undoes ? restored : recoded;
    }
};

}  // namespace rocprim_shim
