// A sort, and the paths that it can take. All give the same bytes.
#pragma once
#include "cells.hpp"
#include "kernels/ranks.hpp"
#include "kernels/sort_column.hpp"

namespace rocprim_shim::sorting {

using kernels::Column;

struct Job {
    Type key_type;
    rocprim_shim_method method;
    bool descending;
    Bits bits;
    size_t len;
    Segments segments;
    const rocprim_shim_plan* plan;
    Column keys, values;

    // With no columns yet.
    static Job checked(const rocprim_shim_sort_options& options);

    Cell cell() const { return {format_of(key_type).kind, keys.size, values.size, descending}; }
    bool whole() const { return segments.is_whole(len); }
    bool all_bits() const { return bits.end - bits.begin == 8 * keys.size; }
    template <class Code>
    kernels::Ranks<Code> ranks() const {
        return kernels::Ranks<Code>::of(key_type, descending, bits.begin, bits.end);
    }
    // The same job on some of the elements, as one segment.
    Job part(size_t begin, size_t end) const {
        Job part = *this;
        part.len = end - begin, part.segments = Segments::of(nullptr, end - begin), part.plan = nullptr;
        part.keys = keys.from(begin), part.values = values.from(begin);
        return part;
    }
    Buffers input_to_output() const {
        return {const_cast<char*>(keys.input), keys.output, const_cast<char*>(values.input), values.output,
                false};
    }
    void copy_input(Call& call) const {
        for (const Column& column : {keys, values}) call.copy(column.output, column.input, len * column.size);
    }
};

// What a job with nothing to sort gives as its method.
constexpr rocprim_shim_method no_method = ROCPRIM_SHIM_METHOD_AUTO;

// Chooses a path, and returns the method that it took.
rocprim_shim_method sort(Call& call, Job job);

// radix.cpp. The vendor's takes a job whose base cell exists, and ours any.
void vendor_radix(Call& call, Job job);
void own_radix(Call& call, Job job);

// The other paths take values that are absent or words. Each returns false, with nothing done, for a job that
// it cannot take. Each is a file of this folder.
bool sort_by_network(Call& call, Job job);
bool sort_by_counting(Call& call, const Job& job);
// Without `may_leave_runs`, it only skips bits that no key uses.
bool sort_by_prefix(Call& call, const Job& job, bool may_leave_runs);

}  // namespace rocprim_shim::sorting
