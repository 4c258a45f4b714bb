// Top-k for a small k and short segments. A few lanes take each segment, and keep their least keys
// in registers.
#include "device/top/insertion.hpp"

#include "device/top/tuning.hpp"
#include "host/launch.hpp"
#include "src/top/job.hpp"

namespace rocprim_shim {
namespace {

// The list lengths for which the kernel is instantiated. The work for each key grows with the list's length.
constexpr unsigned short_list = 2;
constexpr unsigned middle_list = 8;
constexpr unsigned long_list = 16;

template <class Code, unsigned Kept>
void launch_insertion(Call& call, const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const size_t mean_len = segments.mean_len();
    unsigned lanes = 1;
    while (lanes < warp_lanes && lanes * tuning::insertion_keys_per_lane < mean_len) lanes *= 2;
    const InsertionTop<Code, Kept> kernel = {job.input<Code>(), job.output, lanes};
    launch(call, divide_up(segments.count, kernel.segments_per_block()), kernel);
}

}  // namespace

bool top_by_insertion(Call& call, const TopJob& job) {
    const size_t k = job.output.k;
    const bool has_long_segments = job.sort.segments.longest > insertion_longest_segment;
    if (k > long_list || job.sort.segments.count > max_blocks * block_warps) return false;
    if (has_long_segments && !top_of_long_segments(call, job, sort_tile)) return false;
    with_key_code(job.key_size(), [&](auto code) {
        using Code = decltype(code);
        if (k <= short_list)
            launch_insertion<Code, short_list>(call, job);
        else if (k <= middle_list)
            launch_insertion<Code, middle_list>(call, job);
        else
            launch_insertion<Code, long_list>(call, job);
    });
    return true;
}

}  // namespace rocprim_shim
