// The vendor's radix sort, for keys of SHIM_SIZE bytes.
#include "radix_sort.hpp"
#include "src/sort/variants.hpp"

namespace rocprim_shim {

template <size_t KeySize>
void radix_sort(Call& call, SortVariant variant, UntypedSortBuffers& buffers, size_t len, BitRange bits) {
    with_variant<KeySize, has_radix_sort>(variant, [&](auto types) {
        auto typed = decltype(types)::typed(buffers);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::radix_sort(temp, bytes, typed, len, bits.begin, bits.end, call.stream());
        });
        buffers.in_other = typed.in_other;
    });
}

template void radix_sort<SHIM_SIZE>(Call&, SortVariant, UntypedSortBuffers&, size_t, BitRange);

}  // namespace rocprim_shim
