// The vendor's radix sort, for keys of SHIM_SIZE bytes.
#include "cells.hpp"
#include "radix_sort.hpp"

namespace rocprim_shim::sorting {

template <size_t KeySize>
void radix_sort(Call& call, Cell cell, Buffers& buffers, size_t len, Bits bits) {
    with_cell<KeySize, has_radix_cell>(cell, [&](auto at) {
        using At = decltype(at);
        auto typed = At::typed(buffers);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::radix_sort<At::cell.descending, At::cell.is_base()>(
                temp, bytes, typed, len, bits.begin, bits.end, call.stream());
        });
        buffers.in_other = typed.in_other;
    });
}

template void radix_sort<SHIM_SIZE>(Call&, Cell, Buffers&, size_t, Bits);

}  // namespace rocprim_shim::sorting
