// Sorts that carry an index with each key. They are the argsort, and a step of other algorithms.
#include "device/block/index_in_segment.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "src/movement/movement.hpp"
#include "src/sort/choice.hpp"

namespace rocprim_shim {
namespace {

// Whether the job's method knows where each key came from, and so needs no indices as its input.
bool makes_own_indices(const Call& call, const SortJob& job, const Segments& numbering) {
    const bool is_plain = job.is_whole() && numbering.is_whole(job.len) &&
                          !job.segments.has_unknown_lengths && !job.nans_last && job.values.has_words();
    if (!is_plain || job.len <= 1 || job.bits.width() == 0 || !has_sorts_for(job.key)) return false;
    switch (wanted_method(call, job)) {
    case ROCPRIM_SHIM_METHOD_SAMPLE_SORT: return sample_sort_applies(job);
    case ROCPRIM_SHIM_METHOD_DISTRIBUTION: return distribution_splits(job);
    case ROCPRIM_SHIM_METHOD_COUNTING: return byte_passes_apply(job);
    default: return false;
    }
}

void argsort(Call& call, const rocprim_shim_argsort_args& args) {
    SortJob job = SortJob::checked(args.order);
    const StoreWord indices = store_integers(args.indices);
    require(job.segments.may_cover(job.len), "the segments must cover the keys");
    if (job.len == 0) return report_method(args.order, no_method);
    const void* const keys = job.nans_last ? copy_with_nans_last(call, job, args.keys) : args.keys;
    job.nans_last = false;
    job.discards_keys = true;

    // Sorting 4-byte indices and converting them is quicker than sorting 8-byte ones.
    const size_t sorted_size = job.segments.longest - 1 > UINT32_MAX ? sizeof(uint64_t) : sizeof(uint32_t);
    const bool converts = sorted_size != indices.size;
    void* const sorted = converts ? call.take(job.len, sorted_size) : indices.data;

    // Past `segment_limit`, saving memory matters more than the time to copy the keys. So the keys are copied
    // and sorted in place, which takes less scratch.
    job.keys = job.len > segment_limit
                   ? copy_to_scratch(call, keys, job.len, job.key.size)
                   : Column::of(keys, call.take(job.len, job.key.size), nullptr, job.key.size);
    report_method(args.order, sort_with_indices(call, job, job.segments, {sorted, sorted_size}));
    if (converts) map(call, job.len, LoadWord{sorted, sorted_size}, indices);
}

}  // namespace

rocprim_shim_method sort_with_indices(Call& call, SortJob job, const Segments& numbering, StoreWord indices) {
    const Call::Scope scope(call);
    require(!job.keys.spare, "a sort with indices takes no spare");
    job.values = Column::of(nullptr, indices.data, nullptr, indices.size);
    if (makes_own_indices(call, job, numbering)) return sort(call, job);
    // The indices must be sorted in place if and only if the keys are.
    void* const unsorted = job.keys.is_in_place() ? indices.data : call.take(job.len, indices.size);
    map(call, numbering.extent, LoadIndexInSegment{numbering}, StoreWord{unsorted, indices.size});
    job.values = Column::of(unsorted, indices.data, nullptr, indices.size);
    return sort(call, job);
}

Column copy_to_scratch(Call& call, const void* elements, size_t len, size_t size) {
    void* const copy = call.take(len, size);
    call.copy(copy, elements, len * size);
    return Column::in_place(copy, size);
}

void gather_column(Call& call, const Column& column, const uint32_t* order, size_t len) {
    const Call::Scope scope(call);
    char* const gathered = column.is_in_place() ? call.take(len, column.size) : column.output;
    gather(call, CopyElement::of(column.input, gathered, column.size), {order, sizeof *order}, len);
    call.copy(column.output, gathered, len * column.size);
}

SHIM_ENTRY_POINT(rocprim_shim_argsort, argsort)

}  // namespace rocprim_shim
