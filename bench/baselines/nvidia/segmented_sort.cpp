// CUB's two segmented sorts, of pairs.
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "../call.hpp"

extern "C" int baseline_segmented_radix_sort(Call& c) {
    return with_32_bit_type(c, [&](auto key) {
        const Typed<decltype(key)> b(c);
        return cub::DeviceSegmentedRadixSort::SortPairs(c.temp, c.temp_bytes, b.in, b.out, b.values_in,
                                                        b.values_out, int(c.len), int(c.segments), c.offsets,
                                                        c.offsets + 1, 0, 32, cudaStream_t(c.stream));
    });
}

extern "C" int baseline_segmented_sort(Call& c) {
    return with_32_bit_type(c, [&](auto key) {
        const Typed<decltype(key)> b(c);
        return cub::DeviceSegmentedSort::StableSortPairs(c.temp, c.temp_bytes, b.in, b.out, b.values_in,
                                                         b.values_out, int(c.len), int(c.segments), c.offsets,
                                                         c.offsets + 1, cudaStream_t(c.stream));
    });
}
