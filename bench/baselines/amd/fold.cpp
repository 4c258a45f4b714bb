// rocPRIM's scan and reduction. It has no argmax of its own.
#include <iostream>

#include <rocprim/device/device_reduce.hpp>
#include <rocprim/device/device_scan.hpp>

#include "../call.hpp"

extern "C" int baseline_inclusive_sum(Call& c) {
    return with_32_bit_type(c, [&](auto element) {
        using T = decltype(element);
        const Typed<T> b(c);
        return rocprim::inclusive_scan(c.temp, c.temp_bytes, b.in, b.out, c.len, rocprim::plus<T>(),
                                       hipStream_t(c.stream));
    });
}

extern "C" int baseline_sum(Call& c) {
    return with_32_bit_type(c, [&](auto element) {
        using T = decltype(element);
        const Typed<T> b(c);
        return rocprim::reduce(c.temp, c.temp_bytes, b.in, b.out, T(0), c.len, rocprim::plus<T>(),
                               hipStream_t(c.stream));
    });
}

extern "C" int baseline_argmax(Call&) { return no_such_type; }
