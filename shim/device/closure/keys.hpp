// The kernel that makes the keys of a sort. An item is a key's 64-bit words, the least significant first.
// Each word goes to a separate array, its column.
#pragma once
#include "device/closure/closure.hpp"
#include "device/core/access.hpp"
#include "device/core/map.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

constexpr unsigned max_key_words = 8;

struct KeysJob {
    size_t len;
    StoreWord columns[max_key_words];
};

template <class Closure>
struct LoadItem {
    Closure closure;
    __device__ auto operator()(size_t i) const { return closure.load(i); }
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

SHIM_FN constexpr unsigned map_items_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::map_items, shape.item_bytes);
}

template <class Closure>
using MakeKeys = Map<LoadItem<Closure>, StoreKeyWords, map_items_of(Closure::shape), MapLoad::Pure>;

SHIM_CLOSURE_KERNEL(make_keys, KeysJob job, MakeKeys<Closure>, {job.len, {closure}, {job}})

}  // namespace rocprim_shim
