// The vendor's merge sort, for keys of SHIM_SIZE bytes.
#include "cells.hpp"
#include "merge_sort.hpp"
#include "support/iterators.hpp"
#include "support/order.hpp"

namespace rocprim_shim::sorting {
namespace {

// A total order, as it must be: with any other, both vendors' merges go out of bounds.
template <class Code, bool Float>
struct Less {
    // The lower of the two adjacent codes that a float's zeros have.
    static constexpr Code first_zero = Code(~Code(0)) >> 1;
    SHIM_FN bool operator()(Code a, Code b) const { return Code(a + (Float && a == first_zero)) < b; }
};

template <class Code>
struct Flip {
    Code flip;
    SHIM_FN Code encode(Code bits) const { return bits ^ flip; }
    SHIM_FN Code decode(Code code) const { return code ^ flip; }
};

}  // namespace

template <size_t KeySize>
void merge_sort(Call& call, Cell cell, const Buffers& buffers, uint32_t len, Type key_type, bool descending) {
    with_cell<KeySize, has_merge_cell>(cell, [&](auto at) {
        using Code = Word<KeySize>;
        constexpr bool is_float = decltype(at)::cell.kind == Kind::Float;
        const auto order = Order<Code>::of(key_type, descending);
        const auto keys = [&](void* data) {
            if constexpr (is_float)
                return coded<Code>(static_cast<Code*>(data), order);
            else
                return coded<Code>(static_cast<Code*>(data), Flip<Code>{order.flip});
        };
        const auto typed = decltype(at)::typed(buffers);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::merge_sort(temp, bytes, keys(buffers.keys), keys(buffers.other_keys), typed.values,
                                      typed.other_values, len, Less<Code, is_float>{}, call.stream());
        });
    });
}

template void merge_sort<SHIM_SIZE>(Call&, Cell, const Buffers&, uint32_t, Type, bool);

}  // namespace rocprim_shim::sorting
