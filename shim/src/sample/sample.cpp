// Drawing a token from each row of logits. The kernels are in device/sample/.
#include "rocprim_shim/sample.h"

#include "device/sample/pick.hpp"
#include "device/sample/pick_by_lane.hpp"
#include "device/sample/pick_by_warp.hpp"
#include "device/sample/probabilities.hpp"
#include "device/sample/tuning.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"
#include "src/block/long_segments.hpp"

namespace rocprim_shim::sampling {
namespace {

template <class T>
PerRow<T> per_row(rocprim_shim_setting setting) {
    return {static_cast<const T*>(setting.values), bit_cast<T>(Word<sizeof(T)>(setting.bits))};
}

// This function and the next four are unused in a build that includes no element type that logits can have.
[[maybe_unused]] Options options_of(const rocprim_shim_sample_args& args) {
    return {per_row<float>(args.temperature),
            per_row<uint32_t>(args.top_k),
            per_row<float>(args.top_p),
            per_row<float>(args.min_p),
            args.draws,
            per_row<uint64_t>(args.seed),
            per_row<uint64_t>(args.counter),
            args.probabilities != nullptr};
}

// The number of slices to cut each row into. It is more than one only where the rows are too few to keep the
// GPU busy.
[[maybe_unused]] uint32_t slices_for(const Segments& rows) {
    const size_t to_fill = tuning::sample_threads_per_unit / threads * compute_units() / rows.count;
    const size_t most =
        lesser<size_t>(rows.longest / tuning::sample_shortest_slice, tuning::sample_max_slices);
    return uint32_t(greater<size_t>(lesser(to_fill, most), 1));
}

// A lane's time grows with the square of its row's length. So a unit must have that many rows before lanes
// are quicker than warps.
[[maybe_unused]] bool suits_lanes(const Segments& rows) {
    return rows.longest <= tuning::sample_longest_for_lane &&
           rows.count >= rows.longest * rows.longest * compute_units();
}

[[maybe_unused]] uint32_t longest_for_warp(const Segments& rows) {
    const size_t longest = divide_up(rows.count, compute_units()) * tuning::sample_warp_logits_per_row;
    return uint32_t(lesser<size_t>(longest, tuning::sample_longest_for_warp));
}

[[maybe_unused]] bool every_row_keeps_few(const Options& options) {
    const bool is_greedy = !options.temperature.values && options.temperature.value == 0;
    const bool has_small_k =
        !options.top_k.values && options.top_k.value != 0 && keeps_few(options.top_k.value);
    return is_greedy || has_small_k;
}

// Launches the kernel as often as it takes to cover the rows, which may be more than one grid holds.
template <class Kernel, class T>
void launch_for_rows(Call& call, const Job<T>& job, size_t count, size_t rows_per_block,
                     size_t blocks_per_row = 1) {
    const size_t most_rows = max_grid_threads / Kernel::shape.threads / blocks_per_row * rows_per_block;
    for (size_t first = 0; first < count; first += most_rows)
        launch(call, divide_up(lesser(count - first, most_rows), rows_per_block) * blocks_per_row,
               Kernel{job, first});
}

template <class T>
void sample_rows(Call& call, Job<T> job) {
    const size_t count = job.rows.count;
    if (count == 0) return;
    if (suits_lanes(job.rows)) return for_each(call, count, PickByLane<T>{job});
    job.longest_for_warp = longest_for_warp(job.rows);
    if (job.rows.longest <= job.longest_for_warp)
        return launch_for_rows<PickByWarps<T>>(call, job, count, block_warps);
    job.chunk_maxima = call.take<float>(job.maxima_before(count, job.rows.extent));
    job.slices = slices_for(job.rows);
    if (job.rows.longest >= tuning::sample_shortlist_from && !every_row_keeps_few(job.options))
        job.shortlists = call.take<AtomicU64>(job.rows.extent / tuning::sample_logits_per_shortlisted);
    if (job.slices > 1) {
        job.surveys = call.take<RowSurvey>(count);
        launch(call, count * job.slices, FindMaxima<T>{job});
        if (!every_row_keeps_few(job.options)) launch(call, count * job.slices, TallySlices<T>{job});
    }
    if (job.slices == 1 && job.rows.mean_len() <= job.longest_for_warp) {
        launch_for_rows<PickByWarps<T>>(call, job, count, block_warps);
        job.long_rows = list_long_segments(call, job.rows, job.longest_for_warp);
    }
    const size_t long_count = job.long_rows.entries ? job.long_rows.room : count;
    launch_for_rows<PickTokens<T>>(call, job, long_count, 1, PickTokens<T>::blocks_per_row(job));
}

template <class T>
void find_probabilities(Call& call, Job<T> job, size_t len, float* probabilities) {
    job.tokens = call.take<uint32_t>(job.rows.count);
    job.kept = call.take<KeptTokens>(job.rows.count);
    sample_rows(call, job);
    for_each(call, len, WriteProbability<T>{job.logits, job.rows, job.tokens, job.kept, probabilities});
}

void sample(Call& call, const rocprim_shim_sample_args& args) {
    require_built(args.logits.type);
    const Format format = format_of(args.logits.type);
    require(format.kind == Kind::Float && format.size <= 4, "logits must be floats of 16 or 32 bits");
    const Segments rows = checked_segments(args.rows, args.logits.len);
    require(rows.longest <= segment_limit, "a row is too long to sample from");
    with_type(args.logits.type, [&](auto logit) {
        using T = decltype(logit);
        if constexpr (!is_integer<T> && sizeof(T) <= 4 && is_built<T>()) {
            const auto* logits = static_cast<const T*>(args.logits.data);
            const Job<T> job = {logits, rows, options_of(args), args.tokens, nullptr};
            if (args.probabilities)
                find_probabilities(call, job, args.logits.len, args.probabilities);
            else if (args.tokens)
                sample_rows(call, job);
        }
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_sample, sample)

}  // namespace rocprim_shim::sampling
