// Runs of keys that a sort would tie: the test that finds the head of each, its key, and its length.
#pragma once
#include "device/core/access.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// A test for `FillBitmap`.
template <class W>
struct IsRunHead {
    using Code = CodeOf<W>;
    const W* keys;
    // 0 for integers.
    Code sign_bit;

    struct Neighbours {
        Code previous;
        Code current;
    };

    __device__ Neighbours load(size_t i, bool is_first) const {
        return {keys[is_first ? i : i - 1], keys[i]};
    }

    // With `&&` and `||`, the compiler might branch for each item.
    __device__ bool passes(Neighbours pair, bool is_first) const {
        const bool differ = pair.previous != pair.current;
        const bool either_is_nonzero = ((pair.previous | pair.current) & ~sign_bit) != 0;
        return is_first | (differ & either_is_nonzero);
    }
};

// Reads the key of a run, with +0 for a run of zeros, and writes it to the list of unique keys.
struct RunKeys {
    LoadWord input;
    StoreWord store;
    // 0 for integers.
    uint64_t minus_zero;

    SHIM_FN static RunKeys of(const void* keys, Format format, void* unique_keys) {
        const uint64_t minus_zero = format.kind == Kind::Float ? format.top_bit() : 0;
        return {{keys, format.size}, {unique_keys, format.size}, minus_zero};
    }

    __device__ uint64_t load(uint32_t head) const {
        const uint64_t key = input(head);
        return key == minus_zero ? 0 : key;
    }
};

// Computes: the length of each run, from their offsets. Only the device knows how many there are.
// Method: a grid-stride loop.
// Shared memory and barriers: none.
struct WriteRunLengths {
    static constexpr LaunchShape shape = {};
    Segments runs;
    StoreWord lengths;

    __device__ void operator()() const {
        const size_t count = runs.true_count();
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < count; i += gridDim.x * block_threads)
            lengths(i, runs.length(i));
    }
};

}  // namespace rocprim_shim
