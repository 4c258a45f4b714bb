// The distinct keys of an unsorted array, and where each distinct key occurs. The keys are sorted with their
// indices, and each run of equal keys then gives one distinct key.
#include "device/select/unique.hpp"

#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "src/select/runs.hpp"
#include "src/sort/sort.hpp"

namespace rocprim_shim {
namespace {

void find_unique(Call& call, const rocprim_shim_unique_args& args) {
    SortJob job = SortJob::checked(args.order);
    require(job.is_whole() && job.uses_all_bits(), "unique keys take no segments and no bit range");
    require(job.len <= segment_limit, "the input is too long to find its unique keys");

    uint32_t* const order = call.take<uint32_t>(job.len);
    job.keys = copy_to_scratch(call, args.keys, job.len, job.key.size);
    sort_with_indices(call, job, job.segments, {order, sizeof *order});

    uint32_t* const heads = call.take<uint32_t>(job.len);
    rocprim_shim_runs_args runs = {};
    runs.keys = {job.keys.output, job.len, args.order.key_type};
    runs.nans_are_equal = job.nans_last;
    runs.run_keys = args.unique_keys;
    runs.starts = {heads, ROCPRIM_SHIM_U32};
    runs.lengths = args.counts;
    runs.count = args.count;
    write_runs(call, runs);
    for_each(call, job.len,
             LocateKey{order, heads, args.count, store_integers(args.first_indices),
                       store_integers(args.inverse)});
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_unique, find_unique)

}  // namespace rocprim_shim
