// The vendor's segmented radix sort, for keys of SHIM_SIZE bytes.
#include "device/sort/vendor_functors.hpp"
#include "segmented_sort.hpp"
#include "src/sort/variants.hpp"
#include "vendor/iterators.hpp"

namespace rocprim_shim {

template <size_t KeySize>
void segmented_sort(Call& call, SortVariant variant, UntypedSortBuffers& buffers, const Segments& segments,
                    BitRange bits) {
    with_variant<KeySize, has_segmented_sort>(variant, [&](auto types) {
        const auto row_stride = uint32_t(segments.stride);
        const auto row_len = uint32_t(segments.longest);
        const auto begins = generate<int>(SegmentBound{segments.begins, row_stride, 0});
        const auto ends = generate<int>(SegmentBound{segments.ends, row_stride, row_len});
        // The vendor launches a block for each segment, so more than `max_blocks` segments go in batches.
        // Every batch ends in the same buffer, since the buffer depends only on the number of passes.
        for (size_t first = 0; first < segments.count; first += max_blocks) {
            const size_t count = lesser(segments.count - first, max_blocks);
            auto typed = decltype(types)::typed(buffers);
            call.vendor([&](void* temp, size_t& bytes) {
                return vendor::segmented_sort(temp, bytes, typed, int(segments.extent), int(count),
                                              begins + first, ends + first, bits.begin, bits.end,
                                              call.stream());
            });
            buffers.in_other = typed.in_other;
        }
    });
}

template void segmented_sort<SHIM_SIZE>(Call&, SortVariant, UntypedSortBuffers&, const Segments&, BitRange);

}  // namespace rocprim_shim
