// rocPRIM's sorts. It has one segmented sort. Descending sorts are left out, since each takes long to
// compile.
#include <iostream>

#include <rocprim/device/device_merge_sort.hpp>
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_segmented_radix_sort.hpp>
#include <rocprim/rocprim_version.hpp>

#include "../call.hpp"

extern "C" int baseline_radix_sort(Call& c) {
    if (c.descending) return no_such_type;
    const auto sort = [&](auto key) {
        const Typed<decltype(key)> b(c);
        const auto stream = hipStream_t(c.stream);
        const unsigned len = unsigned(c.len), bits = 8 * sizeof key;
        return b.values_in
                   ? rocprim::radix_sort_pairs(c.temp, c.temp_bytes, b.in, b.out, b.values_in, b.values_out,
                                               len, 0, bits, stream)
                   : rocprim::radix_sort_keys(c.temp, c.temp_bytes, b.in, b.out, len, 0, bits, stream);
    };
    return std::strcmp(c.type, "u16") == 0 ? sort(uint16_t{})
                                           : with_common_type<rocprim::half, rocprim::bfloat16>(c, sort);
}

extern "C" int baseline_merge_sort(Call& c) {
    if (c.descending) return no_such_type;
    return with_32_bit_type(c, [&](auto key) {
        const Typed<decltype(key)> b(c);
        const auto stream = hipStream_t(c.stream);
        return b.values_in ? rocprim::merge_sort(c.temp, c.temp_bytes, b.in, b.out, b.values_in, b.values_out,
                                                 c.len, Less{}, stream)
                           : rocprim::merge_sort(c.temp, c.temp_bytes, b.in, b.out, c.len, Less{}, stream);
    });
}

extern "C" int baseline_segmented_radix_sort(Call& c) {
    // Up to ROCm 5.4, which this version number covers, that many segments overrun the stack.
    if (ROCPRIM_VERSION <= 201009 && c.segments >= 3000) return no_such_type;
    return with_32_bit_type(c, [&](auto key) {
        const Typed<decltype(key)> b(c);
        return rocprim::segmented_radix_sort_pairs(c.temp, c.temp_bytes, b.in, b.out, b.values_in,
                                                   b.values_out, unsigned(c.len), unsigned(c.segments),
                                                   c.offsets, c.offsets + 1, 0, 32, hipStream_t(c.stream));
    });
}

extern "C" int baseline_segmented_sort(Call&) { return no_such_type; }
