// The entry point of the sort, which finds a path that can take the keys and the values.
#include "host/arguments.hpp"
#include "src/sort/choice.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {
namespace {

// Sorts values that no variant of the vendor's sort takes. It sorts an index along with the keys, and then
// moves each value once.
rocprim_shim_method sort_by_index(Call& call, const SortJob& job) {
    uint32_t* const order = call.take<uint32_t>(job.len);
    const rocprim_shim_method method =
        sort_with_indices(call, job, Segments::whole(job.len), {order, sizeof *order});
    gather_column(call, job.values, order, job.len);
    return method;
}

// The segmented sorts have 32-bit offsets, so longer data is sorted in batches. Only rows can be that long.
// It returns the method of the first batch.
rocprim_shim_method sort_in_batches(Call& call, const SortJob& job) {
    const Segments& rows = job.segments;
    const size_t batch_rows = greater<size_t>(segment_limit / rows.stride, 1);
    rocprim_shim_method first_method = no_method;
    for (size_t row = 0; row < rows.count; row += batch_rows) {
        SortJob batch = job.part(row * rows.stride, lesser((row + batch_rows) * rows.stride, job.len));
        batch.segments = Segments::rows(lesser(rows.count - row, batch_rows), rows.longest, rows.stride);
        const rocprim_shim_method method = sort(call, batch);
        if (row == 0) first_method = method;
    }
    return first_method;
}

bool sort_row_by_row(Call& call, const SortJob& job) {
    if (!job.segments.are_rows()) return false;
    if (job.has_gaps()) job.copy_input_to_output(call);
    for (size_t row = 0; row < job.segments.count; ++row) {
        SortJob one_row = job.part(job.segments.begin(row), job.segments.end(row));
        one_row.method = ROCPRIM_SHIM_METHOD_AUTO;
        sort(call, one_row);
    }
    return true;
}

bool sort_by_merging(Call& call, const SortJob& job) {
    const SortVariant variant = variant_of(job);
    if (!has_merge_sort(variant) || !job.is_whole() || !job.uses_all_bits()) return false;
    // The vendor's merge sort takes a copy of the data as scratch. A caller gives a spare to avoid such
    // a copy.
    if (job.len > segment_limit || job.keys.spare) return false;
    with_word(job.key.size, [&](auto word) {
        merge_sort<sizeof word>(call, variant, input_to_output(job), uint32_t(job.len), job.key,
                                job.descending);
    });
    return true;
}

// Returns false, with nothing queued, if the job is left to a radix sort.
bool sort_by_method(Call& call, const SortJob& job, rocprim_shim_method method) {
    switch (method) {
    case ROCPRIM_SHIM_METHOD_MERGE: return sort_by_merging(call, job);
    case ROCPRIM_SHIM_METHOD_NETWORK: return sort_by_network(call, job);
    case ROCPRIM_SHIM_METHOD_COUNTING:
        return (!prefers_byte_passes(call, job) && sort_by_counting(call, job)) ||
               sort_by_byte_passes(call, job);
    case ROCPRIM_SHIM_METHOD_DISTRIBUTION: return sort_by_distribution(call, job);
    case ROCPRIM_SHIM_METHOD_SAMPLE_SORT: return sort_by_sampling(call, job);
    case ROCPRIM_SHIM_METHOD_ROW_BY_ROW: return sort_row_by_row(call, job);
    default: return false;
    }
}

bool vendor_has_radix_sort(const SortJob& job) {
    const SortVariant variant = variant_of(job);
    return job.is_whole() ? has_radix_sort(variant) : has_segmented_sort(variant);
}

// Sorts a job that was meant for the vendor's radix sort, on a GPU where that sort can hang.
rocprim_shim_method sort_by_stand_in(Call& call, const SortJob& job) {
    for (const rocprim_shim_method method : stand_ins_for_radix)
        if (suits_as_stand_in(call, job, method) && sort_by_method(call, job, method)) return method;
    return own_radix_sort(call, job);
}

rocprim_shim_method sort_buffers(Call& call, const rocprim_shim_sort_options& options,
                                 rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                 size_t value_size) {
    SortJob job = SortJob::checked(options);
    if (job.len == 0) return no_method;
    job.keys = Column::of(keys.input, keys.output, keys.spare, job.key.size);
    job.values = Column::of(values.input, values.output, values.spare, value_size);
    const bool have_same_form = job.keys.is_in_place() == job.values.is_in_place() &&
                                (keys.spare == nullptr) == (values.spare == nullptr);
    require(value_size == 0 || have_same_form, "keys and values must be sorted in the same form");
    return sort(call, job);
}

}  // namespace

SortJob SortJob::checked(const rocprim_shim_sort_options& options) {
    require_built(options.key_type);
    require(options.method <= ROCPRIM_SHIM_METHOD_DISTRIBUTION, "unknown sort method");
    SortJob job = {};
    job.key = format_of(options.key_type);
    job.nans_last = options.nans_last && job.key.kind == Kind::Float;
    job.method = options.method;
    job.descending = options.descending;
    job.bits = {options.begin_bit, options.end_bit};
    require(job.bits.begin <= job.bits.end && job.bits.end <= job.key.bits(),
            "the bit range is outside the key");
    require(job.key.kind != Kind::Float || job.uses_all_bits(), "float keys take no bit range");
    job.len = options.len;
    job.segments = checked_segments(options.segments, options.len);
    job.plan = options.plan;
    return job;
}

rocprim_shim_method sort(Call& call, SortJob job) {
    const Call::Scope scope(call);
    if (job.segments.longest <= 1 || job.segments.count == 0 || job.bits.width() == 0) {
        job.copy_input_to_output(call);
        return no_method;
    }
    if (job.segments.extent < job.len) {
        job.part(job.segments.extent, job.len).copy_input_to_output(call);
        job.len = job.segments.extent;
    }
    if (job.nans_last) return sort_with_nans_last(call, job);
    if (job.segments.has_unknown_lengths) return sort_with_unknown_lengths(call, job);
    if (!job.is_whole() && job.len > segment_limit) return sort_in_batches(call, job);

    if (!has_sorts_for(job.key)) return own_radix_sort(call, job);

    if (job.values.has_words()) {
        const rocprim_shim_method wanted = wanted_method(call, job);
        if (sort_by_method(call, job, wanted)) return wanted;
        if (vendor_has_radix_sort(job)) {
            if (vendor_radix_sort_may_hang(job)) return sort_by_stand_in(call, job);
            vendor_radix_sort(call, job);
            return ROCPRIM_SHIM_METHOD_RADIX;
        }
    }
    // The vendor cannot move these values. Sorting by index needs a length that fits 32 bits. It also takes
    // scratch, which a caller who gave a spare wants to avoid.
    if (job.len <= UINT32_MAX && !job.keys.spare) return sort_by_index(call, job);
    if (prefers_network_to_own_radix(call, job) && sort_by_network(call, job))
        return ROCPRIM_SHIM_METHOD_NETWORK;
    return own_radix_sort(call, job);
}

extern "C" rocprim_shim_status rocprim_shim_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                 const rocprim_shim_sort_options* options,
                                                 rocprim_shim_sort_buffers keys,
                                                 rocprim_shim_sort_buffers values, size_t value_size) {
    return run(queue, scratch, [&](Call& call) {
        report_method(*options, sort_buffers(call, *options, keys, values, value_size));
    });
}

}  // namespace rocprim_shim
