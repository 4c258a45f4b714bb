// CUB's selection, scan and merge sort, with functors.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "../closures.hpp"

extern "C" int baseline_select_positive(Call& c) {
    const Typed<float> b(c);
    return cub::DeviceSelect::If(c.temp, c.temp_bytes, b.in, b.out, static_cast<uint64_t*>(c.count_output),
                                 c.len, IsPositive{}, cudaStream_t(c.stream));
}

extern "C" int baseline_recurrence(Call& c) {
    const auto steps = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0), LoadStep(c));
    return cub::DeviceScan::InclusiveScan(c.temp, c.temp_bytes, steps,
                                          StoreTerm{static_cast<float*>(c.output)}, ComposeSteps{},
                                          unsigned(c.len), cudaStream_t(c.stream));
}

// It sorts the output in place.
extern "C" int baseline_sort_records(Call& c) {
    return cub::DeviceMergeSort::StableSortKeys(c.temp, c.temp_bytes, static_cast<Record*>(c.output),
                                                unsigned(c.len), RecordGoesBefore{}, cudaStream_t(c.stream));
}
