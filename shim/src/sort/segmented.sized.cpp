// The vendor's segmented radix sort, for keys of SHIM_SIZE bytes.
#include "cells.hpp"
#include "segmented_sort.hpp"
#include "support/iterators.hpp"

namespace rocprim_shim::sorting {

template <size_t KeySize>
void segmented_sort(Call& call, Cell cell, Buffers& buffers, const Segments& segments, Bits bits) {
    with_cell<KeySize, has_segmented_cell>(cell, [&](auto at) {
        const uint32_t stride = uint32_t(segments.stride), len = uint32_t(segments.longest);
        const auto begins = generate<int>(SegmentBound{segments.begins, stride, 0});
        const auto ends = generate<int>(SegmentBound{segments.ends, stride, len});
        // Each segment is a block of one launch. Every batch ends in the same buffer, as that depends on the
        // number of passes alone.
        for (size_t first = 0; first < segments.count; first += max_blocks) {
            const size_t count = lesser(segments.count - first, max_blocks);
            auto typed = decltype(at)::typed(buffers);
            call.vendor([&](void* temp, size_t& bytes) {
                return vendor::segmented_sort(temp, bytes, typed, int(segments.extent), int(count),
                                              begins + first, ends + first, bits.begin, bits.end,
                                              call.stream());
            });
            buffers.in_other = typed.in_other;
        }
    });
}

template void segmented_sort<SHIM_SIZE>(Call&, Cell, Buffers&, const Segments&, Bits);

}  // namespace rocprim_shim::sorting
