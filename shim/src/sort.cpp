// Sorts: chooses a path for the keys and the values. The paths are in sort/.
#include "kernels/columns.hpp"
#include "kernels/indices.hpp"
#include "kernels/network.hpp"
#include "sort/job.hpp"
#include "thresholds.hpp"

namespace rocprim_shim::sorting {
namespace {

// Sorts an index along with the keys, and then moves each value once.
rocprim_shim_method sort_by_index(Call& call, Job job) {
    const Column values = job.values;
    const bool in_place = job.keys.input == job.keys.output;
    uint32_t* sorted = call.take<uint32_t>(job.len);
    rocprim_shim_method method = no_method;
    {
        const Call::Scope scope(call);
        uint32_t* unsorted = in_place ? sorted : call.take<uint32_t>(job.len);
        kernels::number_elements(call, Segments::of(nullptr, job.len), unsorted, 4);
        job.values = Column::of({unsorted, sorted, nullptr}, 4);
        method = sort(call, job);
    }
    char* gathered = in_place ? call.take(job.len, values.size) : values.output;
    kernels::gather(call, gathered, values.input, values.size, sorted, job.len);
    call.copy(values.output, gathered, job.len * values.size);
    return method;
}

// The vendors' segmented sorts have 32-bit offsets, so longer data goes in batches of rows. The method is
// that of the first batch.
rocprim_shim_method sort_in_batches(Call& call, const Job& job) {
    const Segments& all = job.segments;
    const size_t batch = greater<size_t>(segment_limit / all.stride, 1);
    rocprim_shim_method first_method = no_method;
    for (size_t row = 0; row < all.count; row += batch) {
        const Call::Scope scope(call);
        Job part = job.part(row * all.stride, lesser((row + batch) * all.stride, job.len));
        part.segments = Segments::rows(lesser(all.count - row, batch), all.longest, all.stride);
        const rocprim_shim_method method = sort(call, part);
        if (row == 0) first_method = method;
    }
    return first_method;
}

bool sort_row_by_row(Call& call, const Job& job) {
    if (job.segments.begins) return false;
    if (job.segments.has_gaps(job.len)) job.copy_input(call);
    for (size_t row = 0; row < job.segments.count; ++row) {
        const Call::Scope scope(call);
        Job part = job.part(job.segments.begin(row), job.segments.end(row));
        part.method = ROCPRIM_SHIM_METHOD_RADIX;
        sort(call, part);
    }
    return true;
}

rocprim_shim_method quickest_whole(const Job& job) {
    constexpr Thresholds t = vendor::thresholds;
    const auto merge = t.merge[__builtin_ctzll(job.keys.size)];
    if (job.len > merge.above && job.len <= merge.up_to) return ROCPRIM_SHIM_METHOD_MERGE;
    if (job.keys.size == 2 && job.len >= t.counting_from) return ROCPRIM_SHIM_METHOD_COUNTING;
    if (job.keys.size == 8 && job.len >= t.unused_bits_from) return ROCPRIM_SHIM_METHOD_PREFIX;
    return ROCPRIM_SHIM_METHOD_RADIX;
}

rocprim_shim_method quickest_segmented(const Job& job) {
    constexpr Thresholds t = vendor::thresholds;
    const Segments& all = job.segments;
    const size_t mean = all.covered / all.count;
    // The vendor's sort passes over a segment once for each 6 bits, and ours once for each doubling of a
    // tile.
    const bool fewer_passes = mean > size_t(kernels::tile_len) << ((job.bits.end - job.bits.begin) / 6 + 1);
    const bool busy = all.covered / all.longest >= t.blocks_that_fill;
    if (busy && (fewer_passes || !t.network_always)) return ROCPRIM_SHIM_METHOD_RADIX;
    if (!all.begins && all.longest >= t.row_by_row_from) return ROCPRIM_SHIM_METHOD_ROW_BY_ROW;
    return t.network_always || all.longest > t.network_above ? ROCPRIM_SHIM_METHOD_NETWORK
                                                             : ROCPRIM_SHIM_METHOD_RADIX;
}

bool sort_by_merging(Call& call, const Job& job) {
    const Cell base = job.cell().base();
    if (!has_merge_cell(base) || !job.whole() || !job.all_bits() || job.len > segment_limit || job.keys.spare)
        return false;
    with_word(job.keys.size, [&](auto word) {
        merge_sort<sizeof word>(call, base, job.input_to_output(), uint32_t(job.len), job.key_type,
                                job.descending);
    });
    return true;
}

bool is_automatic(const Job& job) {
    return job.method == ROCPRIM_SHIM_METHOD_AUTO || job.method == ROCPRIM_SHIM_METHOD_SELECT;
}

rocprim_shim_method wanted_method(const Job& job) {
    if (!is_automatic(job)) return job.method;
    return job.whole() ? quickest_whole(job) : quickest_segmented(job);
}

// False, with nothing done, if the job is left to a radix sort.
bool sort_by_method(Call& call, const Job& job, rocprim_shim_method method) {
    switch (method) {
    case ROCPRIM_SHIM_METHOD_MERGE: return sort_by_merging(call, job);
    case ROCPRIM_SHIM_METHOD_NETWORK: return sort_by_network(call, job);
    case ROCPRIM_SHIM_METHOD_COUNTING: return sort_by_counting(call, job);
    case ROCPRIM_SHIM_METHOD_PREFIX:
        return sort_by_prefix(call, job, !is_automatic(job) || job.len >= vendor::thresholds.prefix_from);
    case ROCPRIM_SHIM_METHOD_ROW_BY_ROW: return sort_row_by_row(call, job);
    default: return false;
    }
}

rocprim_shim_method sort_buffers(Call& call, const rocprim_shim_sort_options& options,
                                 rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                 size_t value_size) {
    Job job = Job::checked(options);
    if (job.len == 0) return no_method;
    require(value_size == 0 || ((keys.input == keys.output) == (values.input == values.output) &&
                                !keys.spare == !values.spare),
            "keys and values must be sorted in the same form");
    job.keys = Column::of(keys, format_of(job.key_type).size);
    job.values = Column::of(values, value_size);
    return sort(call, job);
}

rocprim_shim_method argsort(Call& call, const rocprim_shim_sort_options& options, const void* keys,
                            void* indices, Type index_type) {
    Job job = Job::checked(options);
    require_index_type(index_type);
    require(!job.segments.has_gaps(job.len), "the segments must cover the keys");
    const size_t key_size = format_of(job.key_type).size, index_size = format_of(index_type).size;
    if (job.len == 0) return no_method;
    // Sorting 4-byte indices and converting them is quicker than sorting 8-byte ones.
    const size_t size = job.segments.longest - 1 > UINT32_MAX ? 8 : 4;
    void* sorted = size == index_size ? indices : call.take(job.len, size);
    void* sorted_keys = call.take(job.len, key_size);
    // At such lengths, memory is dearer than a copy of the keys.
    void* unsorted = job.len > segment_limit ? sorted : call.take(job.len, size);
    if (unsorted == sorted) call.copy(sorted_keys, keys, job.len * key_size), keys = sorted_keys;
    kernels::number_elements(call, job.segments, unsorted, size);
    job.keys = Column::of({keys, sorted_keys, nullptr}, key_size);
    job.values = Column::of({unsorted, sorted, nullptr}, size);
    const rocprim_shim_method method = sort(call, job);
    if (size != index_size)
        kernels::map(call, job.len, kernels::LoadLow{sorted, size}, kernels::StoreLow{indices, index_size});
    return method;
}

}  // namespace

Job Job::checked(const rocprim_shim_sort_options& options) {
    require_built(options.key_type);
    require(options.method <= ROCPRIM_SHIM_METHOD_SELECT, "unknown sort method");
    const Format key = format_of(options.key_type);
    require(options.begin_bit <= options.end_bit && options.end_bit <= 8 * key.size,
            "the bit range is outside the key");
    require(key.kind != Kind::Float || options.end_bit - options.begin_bit == 8 * key.size,
            "float keys take no bit range");
    return {options.key_type,
            options.method,
            options.descending != 0,
            {options.begin_bit, options.end_bit},
            options.len,
            Segments::of(options.segments, options.len),
            options.plan,
            {},
            {}};
}

rocprim_shim_method sort(Call& call, Job job) {
    if (job.segments.longest <= 1 || job.bits.begin == job.bits.end) {
        job.copy_input(call);
        return no_method;
    }
    if (job.segments.extent < job.len) {
        job.part(job.segments.extent, job.len).copy_input(call);
        job.len = job.segments.extent;
    }
    if (!job.whole() && job.len > segment_limit) return sort_in_batches(call, job);

    const Column& values = job.values;
    const bool is_word = values.size == 0 ||
                         (values.size >= 4 && kernels::widest_word(values.size, values.input, values.output,
                                                                   values.spare) == values.size);
    const rocprim_shim_method wanted = wanted_method(job);
    if (is_word && sort_by_method(call, job, wanted)) return wanted;
    const Cell base = job.cell().base();
    if (is_word && (job.whole() ? has_base_cell(base) : has_segmented_cell(base)))
        vendor_radix(call, job);
    else if (job.keys.spare || job.len > UINT32_MAX)
        own_radix(call, job);
    else
        return sort_by_index(call, job);
    return ROCPRIM_SHIM_METHOD_RADIX;
}

}  // namespace rocprim_shim::sorting

using namespace rocprim_shim;
using namespace rocprim_shim::sorting;

rocprim_shim_status rocprim_shim_sort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                      const rocprim_shim_sort_options* options,
                                      rocprim_shim_sort_buffers keys, rocprim_shim_sort_buffers values,
                                      size_t value_size) {
    return run(queue, scratch, [&](Call& call) { sort_buffers(call, *options, keys, values, value_size); });
}

rocprim_shim_status rocprim_shim_argsort(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                         const rocprim_shim_sort_options* options, const void* keys,
                                         void* indices, rocprim_shim_type index_type) {
    return run(queue, scratch, [&](Call& call) { argsort(call, *options, keys, indices, index_type); });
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
    return rehearse(queue, [&](Call& call) { *method = argsort(call, *options, keys, indices, index_type); });
}
