// Sorts in which all NaNs tie, and come last.
#include "device/sort/nans.hpp"

#include "device/block/compare.hpp"
#include "host/launch.hpp"
#include "src/block/bitmap.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {

const void* copy_with_nans_last(Call& call, const SortJob& job, const void* keys) {
    const StoreWord copy = {call.take(job.len, job.key.size), job.key.size};
    map(call, job.len, LoadWithNansLast{{keys, job.key.size}, job.order<uint64_t>()}, copy);
    return copy.data;
}

rocprim_shim_method sort_with_nans_last(Call& call, SortJob job) {
    require(job.len <= segment_limit, "the input is too long to put its NaNs last");
    job.nans_last = false;
    job.copy_input_to_output(call);
    for (Column* column : {&job.keys, &job.values}) column->input = column->output;
    const StoreWord keys = {job.keys.output, job.key.size};
    const StoreWord saved = {call.take(job.len, keys.size), keys.size};
    const auto move_nans = [&](bool restores) {
        const Call::Scope scope(call);
        const Bitmap nans = mark_matches(call, {keys.data, job.len, job.key}, outcome_unordered, 0);
        launch(call, nans.tile_count(),
               MoveNans{nans, keys, saved, job.order<uint64_t>().last_key(), restores});
    };
    move_nans(false);
    const rocprim_shim_method method = sort(call, job);
    move_nans(true);
    return method;
}

}  // namespace rocprim_shim
