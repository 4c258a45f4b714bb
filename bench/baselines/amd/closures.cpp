// rocPRIM's selection, scan and merge sort, with functors.
#include <iostream>

#include <rocprim/device/device_merge_sort.hpp>
#include <rocprim/device/device_scan.hpp>
#include <rocprim/device/device_select.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>

#include "../closures.hpp"

extern "C" int baseline_select_positive(Call& c) {
    const Typed<float> b(c);
    return rocprim::select(c.temp, c.temp_bytes, b.in, b.out, static_cast<uint64_t*>(c.count_output), c.len,
                           IsPositive{}, hipStream_t(c.stream));
}

extern "C" int baseline_recurrence(Call& c) {
    const auto steps = rocprim::make_transform_iterator(rocprim::counting_iterator<unsigned>(0), LoadStep(c));
    return rocprim::inclusive_scan(c.temp, c.temp_bytes, steps, StoreTerm{static_cast<float*>(c.output)},
                                   c.len, ComposeSteps{}, hipStream_t(c.stream));
}

// It sorts the output in place.
extern "C" int baseline_sort_records(Call& c) {
    Record* const records = static_cast<Record*>(c.output);
    return rocprim::merge_sort(c.temp, c.temp_bytes, records, records, c.len, RecordGoesBefore{},
                               hipStream_t(c.stream));
}
