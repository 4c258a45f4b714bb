// The vendor's merge sort, for keys of SHIM_SIZE bytes.
#include "device/sort/vendor_functors.hpp"
#include "merge_sort.hpp"
#include "src/sort/variants.hpp"
#include "vendor/iterators.hpp"

namespace rocprim_shim {

template <size_t KeySize>
void merge_sort(Call& call, SortVariant variant, const UntypedSortBuffers& buffers, uint32_t len, Format key,
                bool descending) {
    with_variant<KeySize, has_merge_sort>(variant, [&](auto types) {
        using Types = decltype(types);
        using Code = Word<KeySize>;
        constexpr bool is_float = Types::variant.kind == Kind::Float;
        const MergeSortCodec<Code, is_float> codec = {KeyOrder<Code>::of(key, descending)};
        const auto input = coded<Code>(static_cast<Code*>(buffers.keys), codec);
        const auto output = coded<Code>(static_cast<Code*>(buffers.other_keys), codec);
        const auto typed = Types::typed(buffers);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::merge_sort(temp, bytes, input, output, typed.values, typed.other_values, len,
                                      CodeLess<Code, is_float>{}, call.stream());
        });
    });
}

template void merge_sort<SHIM_SIZE>(Call&, SortVariant, const UntypedSortBuffers&, uint32_t, Format, bool);

}  // namespace rocprim_shim
