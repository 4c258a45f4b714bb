// rocPRIM's select by flags, and its sum by `u32` keys.
#include <iostream>

#include <rocprim/device/device_reduce_by_key.hpp>
#include <rocprim/device/device_select.hpp>

#include "../call.hpp"

extern "C" int baseline_select(Call& c) {
    return with_32_bit_type(c, [&](auto element) {
        const Typed<decltype(element)> b(c);
        return rocprim::select(c.temp, c.temp_bytes, b.in, static_cast<const uint8_t*>(c.second_input), b.out,
                               static_cast<uint64_t*>(c.count_output), c.len, hipStream_t(c.stream));
    });
}

extern "C" int baseline_sum_by_key(Call& c) {
    return with_32_bit_type(c, [&](auto element) {
        using T = decltype(element);
        const Typed<T> b(c);
        return rocprim::reduce_by_key(c.temp, c.temp_bytes, b.values_in, b.in, unsigned(c.len), b.values_out,
                                      b.out, static_cast<uint64_t*>(c.count_output), rocprim::plus<T>(),
                                      rocprim::equal_to<uint32_t>(), hipStream_t(c.stream));
    });
}
