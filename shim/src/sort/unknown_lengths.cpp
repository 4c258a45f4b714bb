// Sorts within segments whose lengths only the device knows. Such segments have no segment plan, and one
// segment may hold most of the data. The distribution sort suits them: it needs no segment plan, and shares a
// long segment among many blocks. But it gives even the shortest segment a block, and it takes many launches.
// So many short segments take the network's tiles, and a small capacity is sorted as a whole array.
#include "device/sort/unknown_lengths.hpp"

#include "host/launch.hpp"
#include "host/thresholds.hpp"
#include "src/block/long_segments.hpp"
#include "src/sort/choice.hpp"

namespace rocprim_shim {
namespace {

bool suits_padding(const SortJob& job) {
    const bool is_quicker = job.key.size < 4 || job.len <= tuning::padded_sort_up_to;
    return job.segments.count == 1 && is_automatic(job) && !job.keys.spare && is_quicker;
}

// Sorts the one segment as a whole array, in which the keys after the segment sort last. The sort is stable,
// so their values stay where they are.
rocprim_shim_method sort_padded(Call& call, const SortJob& job) {
    const LoadWord input = {job.keys.input, job.key.size};
    const StoreWord padded = {call.take(job.len, job.key.size), job.key.size};
    map(call, job.len, LoadPrefix{job.segments.ends, input, {}, job.order<uint64_t>().last_key()}, padded);
    call.copy(job.values.output, job.values.input, job.len * job.values.size);
    SortJob whole = job.part(0, job.len);
    whole.keys = Column::in_place(padded.data, padded.size);
    whole.values = Column::in_place(job.values.output, job.values.size);
    const rocprim_shim_method method = sort(call, whole);
    if (!job.discards_keys)
        map(call, job.len, LoadPrefix{job.segments.ends, {padded.data, padded.size}, input, 0},
            StoreWord{job.keys.output, job.key.size});
    return method;
}

bool has_many_short_segments(const Call& call, const SortJob& job) {
    const Segments& segments = job.segments;
    const bool are_many = segments.count >= tuning::short_segments_per_unit * compute_units();
    return are_many && segments.mean_len() <= tuning::short_segments_mean_up_to &&
           !is_barred(call, ROCPRIM_SHIM_METHOD_NETWORK);
}

// Sorts only the segments that are longer than a tile of the network. The other elements are copied.
void distribute_long_segments(Call& call, SortJob job) {
    const Call::Scope scope(call);
    const LongSegments list = list_long_segments(call, job.segments, sort_tile);
    uint32_t* const begins = call.take<uint32_t>(list.room + 1);
    uint32_t* const ends = call.take<uint32_t>(list.room + 1);
    for_each(call, list.room + 1, WriteLongOffsets{job.segments, list, begins, ends});
    job.segments.count = list.room + 1;
    job.segments.begins = begins;
    job.segments.ends = ends;
    sort_by_distribution(call, job);
}

// Sorts words that `write_words` makes from the keys, each with an index. The keys and the values are then
// gathered by that index. Returns the method that sorted the words.
template <class WriteWords>
rocprim_shim_method sort_by_index(Call& call, const SortJob& job, SortJob of_words, WriteWords write_words) {
    uint32_t* const order = call.take<uint32_t>(job.len);
    rocprim_shim_method method = {};
    {
        const Call::Scope scope(call);
        const StoreWord words = {call.take(job.len, of_words.key.size), of_words.key.size};
        write_words(LoadRank{{job.keys.input, job.key.size}, job.order<uint64_t>()}, words);
        of_words.keys = Column::in_place(words.data, words.size);
        method = sort_with_indices(call, of_words, Segments::whole(job.len), {order, sizeof *order});
    }
    gather_column(call, job.keys, order, job.len);
    gather_column(call, job.values, order, job.len);
    return method;
}

// Handles keys that are too narrow for the distribution sort, or values that it cannot move.
void distribute_by_index(Call& call, const SortJob& job) {
    const size_t rank_size = greater(job.key.size, sizeof(uint32_t));
    sort_by_index(call, job, SortJob::of_words(rank_size, unsigned(8 * rank_size), job.segments),
                  [&](LoadRank ranks, StoreWord words) { map(call, job.len, ranks, words); });
}

bool suits_joining(const Call& call, const SortJob& job) {
    return job.key.size <= 4 && any_built(8) && is_automatic(job) && !job.keys.spare &&
           job.len <= tuning::joined_sort_up_to && !is_barred(call, ROCPRIM_SHIM_METHOD_SAMPLE_SORT);
}

// Sorts the whole array, by each key's segment and then by its rank.
rocprim_shim_method sort_joined(Call& call, const SortJob& job) {
    return sort_by_index(call, job, SortJob::of_words(sizeof(uint64_t), 64, Segments::whole(job.len)),
                         [&](LoadRank ranks, StoreWord words) {
                             for_each(call, job.len, WriteSegmentAndRank{job.segments, ranks, words});
                         });
}

}  // namespace

rocprim_shim_method sort_with_unknown_lengths(Call& call, const SortJob& job) {
    if (suits_padding(job)) return sort_padded(call, job);
    if (suits_joining(call, job)) return sort_joined(call, job);
    const bool has_kernels = job.key.size < 8 || any_built(8);
    if (!has_kernels || is_barred(call, ROCPRIM_SHIM_METHOD_DISTRIBUTION) || !distribution_fits_gpu())
        return own_radix_sort(call, job);
    if (!job.values.has_words() || job.key.size < 4) {
        distribute_by_index(call, job);
    } else if (has_many_short_segments(call, job)) {
        distribute_long_segments(call, job);
        sort_short_segments(call, job);
    } else {
        sort_by_distribution(call, job);
    }
    return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
}

}  // namespace rocprim_shim
