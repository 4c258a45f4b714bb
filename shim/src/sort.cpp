// Sorts: finds a path that can take the keys and the values. The paths are in sort/.
#include "algorithms.hpp"
#include "device/sort/index_in_segment.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "sort/choice.hpp"
#include "sort/job.hpp"

namespace rocprim_shim {
namespace {

// Writes each element's index in its segment. The segments may cover their extent.
void number_elements(Call& call, const Segments& segments, StoreWord indices) {
    map(call, segments.extent, LoadIndexInSegment{segments}, indices);
}

// For values that no variant of the vendor's sort takes. It sorts an index along with the keys, and then
// moves each value once.
rocprim_shim_method sort_by_index(Call& call, SortJob job) {
    constexpr size_t index_size = sizeof(uint32_t);
    const Column values = job.values;
    const bool is_in_place = job.keys.is_in_place();
    uint32_t* sorted = call.take<uint32_t>(job.len);
    rocprim_shim_method method = no_method;
    {
        const Call::Scope scope(call);
        uint32_t* unsorted = is_in_place ? sorted : call.take<uint32_t>(job.len);
        number_elements(call, Segments::whole(job.len), {unsorted, index_size});
        job.values = Column::of(unsorted, sorted, nullptr, index_size);
        method = sort(call, job);
    }
    gather_column(call, values, sorted, job.len);
    return method;
}

// The segmented sorts have 32-bit offsets, so longer data, which can only be rows, goes in batches. The
// method is that of the first batch.
rocprim_shim_method sort_in_batches(Call& call, const SortJob& job) {
    const Segments& rows = job.segments;
    const size_t batch_rows = greater<size_t>(segment_limit / rows.stride, 1);
    rocprim_shim_method first_method = no_method;
    for (size_t row = 0; row < rows.count; row += batch_rows) {
        const Call::Scope scope(call);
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
        const Call::Scope scope(call);
        SortJob one_row = job.part(job.segments.begin(row), job.segments.end(row));
        one_row.method = ROCPRIM_SHIM_METHOD_RADIX;
        sort(call, one_row);
    }
    return true;
}

bool sort_by_merging(Call& call, const SortJob& job) {
    const SortVariant base = job.variant().base();
    if (!has_merge_sort(base) || !job.is_whole() || !job.uses_all_bits()) return false;
    // It takes a copy of the data as scratch, which a spare is there to avoid.
    if (job.len > segment_limit || job.keys.spare) return false;
    with_word(job.key.size, [&](auto word) {
        merge_sort<sizeof word>(call, base, job.input_to_output(), uint32_t(job.len), job.key,
                                job.descending);
    });
    return true;
}

// False, with nothing done, if the job is left to a radix sort.
bool sort_by_method(Call& call, const SortJob& job, rocprim_shim_method method) {
    switch (method) {
    case ROCPRIM_SHIM_METHOD_MERGE: return sort_by_merging(call, job);
    case ROCPRIM_SHIM_METHOD_NETWORK: return sort_by_network(call, job);
    case ROCPRIM_SHIM_METHOD_COUNTING: return sort_by_counting(call, job);
    case ROCPRIM_SHIM_METHOD_DISTRIBUTION: return sort_by_distribution(call, job);
    case ROCPRIM_SHIM_METHOD_PREFIX: return sort_by_prefix(call, job, distribution_is_quickest(job));
    case ROCPRIM_SHIM_METHOD_ROW_BY_ROW: return sort_row_by_row(call, job);
    default: return false;
    }
}

bool vendor_has_radix_sort(const SortJob& job) {
    const SortVariant base = job.variant().base();
    return job.is_whole() ? has_radix_sort(base) : has_segmented_sort(base);
}

// For a job of the vendor's radix sort, on a GPU where that can hang.
rocprim_shim_method sort_by_stand_in(Call& call, const SortJob& job) {
    for (const rocprim_shim_method method : stand_ins_for_radix)
        if (suits_as_stand_in(job, method) && sort_by_method(call, job, method)) return method;
    own_radix_sort(call, job);
    return ROCPRIM_SHIM_METHOD_RADIX;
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

rocprim_shim_method argsort(Call& call, const rocprim_shim_sort_options& options, const void* keys,
                            rocprim_shim_results results) {
    SortJob job = SortJob::checked(options);
    const StoreWord indices = store_integers(results);
    require(job.segments.may_cover(job.len), "the segments must cover the keys");
    if (job.len == 0) return no_method;
    if (job.nans_last) keys = copy_with_nans_last(call, job, keys);
    job.nans_last = false;

    // Sorting 4-byte indices and converting them is quicker than sorting 8-byte ones.
    const size_t sorted_size = job.segments.longest - 1 > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
    const bool converts = sorted_size != indices.size;
    void* sorted = converts ? call.take(job.len, sorted_size) : indices.data;
    void* sorted_keys = call.take(job.len, job.key.size);
    if (job.len > segment_limit) {
        // At such lengths, memory is dearer than a copy of the keys.
        call.copy(sorted_keys, keys, job.len * job.key.size);
        number_elements(call, job.segments, {sorted, sorted_size});
        job.keys = Column::in_place(sorted_keys, job.key.size);
        job.values = Column::in_place(sorted, sorted_size);
    } else {
        void* unsorted = call.take(job.len, sorted_size);
        number_elements(call, job.segments, {unsorted, sorted_size});
        job.keys = Column::of(keys, sorted_keys, nullptr, job.key.size);
        job.values = Column::of(unsorted, sorted, nullptr, sorted_size);
    }
    const rocprim_shim_method method = sort(call, job);
    if (converts) map(call, job.len, LoadWord{sorted, sorted_size}, indices);
    return method;
}

}  // namespace

SortJob SortJob::checked(const rocprim_shim_sort_options& options) {
    const auto [type, nans_last] = KeyType::of(options.key_type);
    require_built(type);
    require(options.method <= ROCPRIM_SHIM_METHOD_DISTRIBUTION, "unknown sort method");
    SortJob job = {};
    job.key = format_of(type);
    job.nans_last = nans_last && job.key.kind == Kind::Float;
    job.method = options.method;
    job.descending = options.descending != 0;
    job.bits = {options.begin_bit, options.end_bit};
    require(job.bits.begin <= job.bits.end && job.bits.end <= job.key.bits(),
            "the bit range is outside the key");
    require(job.key.kind != Kind::Float || job.uses_all_bits(), "float keys take no bit range");
    job.len = options.len;
    job.segments = checked_segments(options.segments, options.len);
    job.plan = options.plan;
    return job;
}

void gather_column(Call& call, const Column& column, const uint32_t* order, size_t len) {
    const Call::Scope scope(call);
    char* const gathered = column.is_in_place() ? call.take(len, column.size) : column.output;
    gather(call, CopyElement::of(column.input, gathered, column.size), {order, sizeof *order}, len);
    call.copy(column.output, gathered, len * column.size);
}

void sort_words(Call& call, const SortJob& job) {
    if (any_integer_built(job.key.size))
        sort(call, job);
    else
        own_radix_sort(call, job);
}

rocprim_shim_method sort(Call& call, SortJob job) {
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

    if (job.values.has_words()) {
        const rocprim_shim_method wanted = wanted_method(job);
        if (sort_by_method(call, job, wanted)) return wanted;
        if (vendor_has_radix_sort(job)) {
            if (vendor_radix_sort_may_hang(job)) return sort_by_stand_in(call, job);
            vendor_radix_sort(call, job);
            return ROCPRIM_SHIM_METHOD_RADIX;
        }
    }
    // An index has 32 bits, and takes scratch that a spare is there to avoid.
    if (job.len <= UINT32_MAX && !job.keys.spare) return sort_by_index(call, job);
    if (prefers_network_to_own_radix(job) && sort_by_network(call, job)) return ROCPRIM_SHIM_METHOD_NETWORK;
    own_radix_sort(call, job);
    return ROCPRIM_SHIM_METHOD_RADIX;
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_sort_options* options,
                                      rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                      size_t value_size) {
    return run(queue, scratch, [&](Call& call) { sort_buffers(call, *options, keys, values, value_size); });
}

rocprim_shim_status rocprim_shim_argsort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_sort_options* options, const void* keys,
                                         void* indices, rocprim_shim_type index_type) {
    return run(queue, scratch, [&](Call& call) { argsort(call, *options, keys, {indices, index_type}); });
}

rocprim_shim_status rocprim_shim_sort_method(rocprim_shim_queue queue,
                                             const rocprim_shim_sort_options* options,
                                             rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                             size_t value_size, rocprim_shim_method* method) {
    return rehearse(queue,
                    [&](Call& call) { *method = sort_buffers(call, *options, keys, values, value_size); });
}

rocprim_shim_status rocprim_shim_argsort_method(rocprim_shim_queue queue,
                                                const rocprim_shim_sort_options* options, const void* keys,
                                                void* indices, rocprim_shim_type index_type,
                                                rocprim_shim_method* method) {
    return rehearse(queue, [&](Call& call) {
        *method = argsort(call, *options, keys, {indices, index_type});
    });
}
