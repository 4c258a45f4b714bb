// Sorts within segments whose lengths only the device knows. They have no plan, and one of them may have most
// of the data. The distribution sort needs no plan, and shares out any segment.
#include "device/sort/index_in_segment.hpp"
#include "host/launch.hpp"
#include "job.hpp"
#include "src/choices.hpp"

namespace rocprim_shim {
namespace {

// For keys that are too narrow for it, or values that it cannot move. It sorts the keys' ranks with an index.
void distribute_by_index(Call& call, const SortJob& job) {
    uint32_t* const order = call.take<uint32_t>(job.len);
    {
        const Call::Scope scope(call);
        const size_t rank_size = greater(job.key.size, sizeof(uint32_t));
        const StoreWord ranks = {call.take(job.len, rank_size), rank_size};
        map(call, job.len, LoadRank{{job.keys.input, job.key.size}, job.order<uint64_t>()}, ranks);
        map(call, job.len, LoadIndexInSegment{Segments::whole(job.len)}, StoreWord{order, sizeof *order});
        SortJob of_ranks = job;
        of_ranks.key = {Kind::Unsigned, 0, ranks.size};
        of_ranks.descending = false;
        of_ranks.bits = {0, of_ranks.key.bits()};
        of_ranks.keys = Column::in_place(ranks.data, ranks.size);
        of_ranks.values = Column::in_place(order, sizeof *order);
        sort_by_distribution(call, of_ranks);
    }
    gather_column(call, job.keys, order, job.len);
    gather_column(call, job.values, order, job.len);
}

}  // namespace

rocprim_shim_method sort_with_unknown_lengths(Call& call, const SortJob& job) {
    if (is_barred(ROCPRIM_SHIM_METHOD_DISTRIBUTION) || !distribution_fits_gpu()) {
        own_radix_sort(call, job);
        return ROCPRIM_SHIM_METHOD_RADIX;
    }
    if (!job.values.has_words() || !sort_by_distribution(call, job)) distribute_by_index(call, job);
    return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
}

}  // namespace rocprim_shim
