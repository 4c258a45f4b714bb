// The kernel that stores the items which pass a closure's test.
#pragma once
#include "device/block/single_pass_compact.hpp"
#include "device/block/tuning.hpp"
#include "device/closure/closure.hpp"

namespace rocprim_shim {

// The number of items that a thread holds. One word of an item is the flag that says whether the item is
// kept, and that word needs no register of its own.
SHIM_FN constexpr unsigned select_rounds_of(ClosureShape shape) {
    return shape.items_per_thread(tuning::compact_rounds, shape.item_bytes - sizeof(uint32_t));
}

template <class Closure>
struct FilteredItems {
    using Item = typename Closure::Item;

    Closure closure;

    __device__ void prefetch(size_t index) const { closure.prefetch(index); }
    __device__ void store(uint32_t position, const Item& item) const { closure.store(position, item, 0); }

    __device__ bool load(size_t index, Item& item) const {
        item = closure.load(index);
        return closure.test(item, item);
    }
};

template <class Closure>
using SelectItems = SinglePassCompact<FilteredItems<Closure>, select_rounds_of(Closure::shape)>;

SHIM_CLOSURE_KERNEL(select_items, CompactJob job, SelectItems<Closure>, {job, {closure}})

}  // namespace rocprim_shim
