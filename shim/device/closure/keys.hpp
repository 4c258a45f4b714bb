// The kernel that makes the keys of a sort. An item is a key's 64-bit words, the least significant first.
// Each word goes to a separate array, its column.
#pragma once
#include "device/closure/map.hpp"
#include "device/core/access.hpp"

namespace rocprim_shim {

constexpr unsigned max_key_words = 8;

struct KeysJob {
    size_t len;
    StoreWord columns[max_key_words];
};

struct StoreKeyWords {
    KeysJob job;

    template <unsigned Size>
    __device__ void operator()(size_t i, const Packed<Size, 4>& key) const {
#pragma unroll
        for (unsigned w = 0; w < Size / sizeof(uint64_t); ++w)
            job.columns[w](i, (uint64_t(key.words[2 * w + 1]) << 32) | key.words[2 * w]);
    }
};

namespace closures {

template <class Closure>
__device__ MapItems<Closure, StoreKeyWords> make_keys(const KeysJob& job, const Closure& closure) {
    return {job.len, {closure}, {job}};
}

}  // namespace closures

SHIM_CLOSURE_KERNEL(make_keys, KeysJob)

}  // namespace rocprim_shim
