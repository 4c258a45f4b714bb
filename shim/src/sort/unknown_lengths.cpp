// Sorts within segments whose lengths only the device knows. Such segments have no segment plan, and one
// segment may hold most of the data. The distribution sort suits them: it needs no segment plan, and shares a
// long segment among many blocks.
#include "host/launch.hpp"
#include "host/thresholds.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {
namespace {

// Handles keys that are too narrow for the distribution sort, or values that it cannot move. It sorts the
// keys' ranks with an index, and then gathers the keys and the values by that index.
void distribute_by_index(Call& call, const SortJob& job) {
    uint32_t* const order = call.take<uint32_t>(job.len);
    {
        const Call::Scope scope(call);
        const size_t rank_size = greater(job.key.size, sizeof(uint32_t));
        const StoreWord ranks = {call.take(job.len, rank_size), rank_size};
        map(call, job.len, LoadRank{{job.keys.input, job.key.size}, job.order<uint64_t>()}, ranks);
        SortJob of_ranks = SortJob::of_words(rank_size, unsigned(8 * rank_size), job.segments);
        of_ranks.keys = Column::in_place(ranks.data, ranks.size);
        sort_with_indices(call, of_ranks, Segments::whole(job.len), {order, sizeof *order});
    }
    gather_column(call, job.keys, order, job.len);
    gather_column(call, job.values, order, job.len);
}

}  // namespace

rocprim_shim_method sort_with_unknown_lengths(Call& call, const SortJob& job) {
    const bool has_kernels = job.key.size < 8 || any_built(8);
    if (!has_kernels || is_barred(call, ROCPRIM_SHIM_METHOD_DISTRIBUTION) || !distribution_fits_gpu())
        return own_radix_sort(call, job);
    if (!job.values.has_words() || !sort_by_distribution(call, job)) distribute_by_index(call, job);
    return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
}

}  // namespace rocprim_shim
