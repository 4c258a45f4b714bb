// The distinct keys of an unsorted array, and where each is.
#include "rocprim_shim/unique.h"

#include "device/select/unique.hpp"
#include "device/sort/index_in_segment.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "selection.hpp"
#include "sort/job.hpp"

namespace rocprim_shim {
namespace {

// Gives the sorted keys, and writes where each came from.
const void* sort_with_order(Call& call, SortJob job, const void* keys, uint32_t* order) {
    void* const sorted = call.take(job.len, job.key.size);
    const Call::Scope scope(call);
    call.copy(sorted, keys, job.len * job.key.size);
    map(call, job.len, LoadIndexInSegment{job.segments}, StoreWord{order, sizeof *order});
    job.keys = Column::in_place(sorted, job.key.size);
    job.values = Column::in_place(order, sizeof *order);
    sort(call, job);
    return sorted;
}

void find_unique(Call& call, const rocprim_shim_unique_args& args) {
    const SortJob job = SortJob::checked(*args.order);
    require(job.is_whole() && job.uses_all_bits(), "unique keys take no segments and no bit range");
    require(job.len <= segment_limit, "the input is too long to find its unique keys");
    uint32_t* const order = call.take<uint32_t>(job.len);
    SelectJob runs = {};
    runs.tested = {sort_with_order(call, job, args.keys, order), job.len,
                   KeyType::of(args.order->key_type).type};
    runs.passing = ROCPRIM_SHIM_RUN_START;
    runs.nans_are_equal = job.nans_last;
    runs.keys = args.unique_keys;
    uint32_t* const heads = call.take<uint32_t>(job.len);
    runs.indices = {heads, ROCPRIM_SHIM_U32};
    runs.lengths = args.counts;
    runs.count = args.count;
    select_elements(call, runs);
    for_each(call, job.len,
             LocateKey{order, heads, args.count, store_integers(args.first_indices),
                       store_integers(args.inverse)});
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_unique(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_unique_args* args) {
    return run(queue, scratch, [&](Call& call) { find_unique(call, known_fields(*args)); });
}
