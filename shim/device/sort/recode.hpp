// Computes: a reversible change of the keys, which lets a base variant of the vendor's radix sort order them.
// Method: `Map`. Some bits are inverted, which makes the sort ascending, and that of integers unsigned. The
//   key is then rotated right, if the vendor cannot take its bit range where it is.
// Shared memory and barriers: none.
#pragma once
#include "device/core/basics.hpp"

namespace rocprim_shim {

template <class W>
struct LoadRecoded {
    const W* keys;
    W flip;
    // Below the key's width.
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
