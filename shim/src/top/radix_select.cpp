// Top-k for any k, or one key at any sorted position, by a grid-wide radix select. Only the selected keys
// are sorted.
#include "device/top/radix_select.hpp"

#include "device/top/tuning.hpp"
#include "host/launch.hpp"
#include "src/top/job.hpp"

namespace rocprim_shim {
namespace {

template <class Code>
RadixSelect<Code> cut_into_slices(const TopJob& job) {
    const Segments& segments = job.sort.segments;
    const size_t even_share =
        divide_up(segments.covered, tuning::radix_select_blocks_per_unit * compute_units());
    const size_t wanted_len = lesser(greater(even_share, tuning::radix_select_slice), segment_limit);
    RadixSelect<Code> select = {};
    select.input = job.input<Code>();
    select.k = job.output.k;
    select.slice_len = divide_up(wanted_len, select.tile) * select.tile;
    select.slices = uint32_t(divide_up(segments.longest, select.slice_len));
    return select;
}

template <class Code>
void queue_select(Call& call, const TopJob& job) {
    const Call::Scope scope(call);
    RadixSelect<Code> select = cut_into_slices<Code>(job);
    const size_t blocks = job.sort.segments.count * select.slices;
    const size_t states = job.sort.segments.count * select.passes();
    select.histograms = call.take<AtomicU64>(states * select.digits);
    select.kth_keys = call.take<KthKey>(states);
    select.kept_counts = call.take<KeptCounts>(blocks);
    call.set(select.histograms, 0, states * select.digits * sizeof(AtomicU64));
    for (unsigned pass = 0; pass < select.passes(); ++pass)
        launch(call, blocks, CountDigits<Code>{select, pass});
    launch(call, blocks, CountKept<Code>{select});
    launch(call, blocks, WriteKept<Code>{select, job.output});
}

// Whether the histograms take no more scratch than a sort would, and the blocks fit one launch.
bool suits_radix_select(const TopJob& job) {
    const auto select = cut_into_slices<uint64_t>(job);
    const size_t count = job.sort.segments.count;
    const size_t histogram_bytes = count * select.passes() * select.digits * sizeof(AtomicU64);
    return job.is_lighter_than_sort(histogram_bytes) && count * select.slices <= max_blocks;
}

}  // namespace

void select_in_input_order(Call& call, const TopJob& job) {
    with_key_code(job.key_size(), [&](auto code) { queue_select<decltype(code)>(call, job); });
}

bool top_by_radix_select(Call& call, const TopJob& job) {
    if (!suits_radix_select(job)) return false;
    if (job.output.per_segment() == 1) {
        select_in_input_order(call, job);
        return true;
    }
    const Segments& segments = job.sort.segments;
    const size_t k = job.output.k;
    const size_t kept_count = segments.count * k;
    if (kept_count > segments.covered / tuning::radix_select_keys_per_result) return false;

    const size_t index_size = job.index_size();
    const StoreWord kept_keys = {call.take(kept_count, job.key_size()), job.key_size()};
    const StoreWord kept_indices = {call.take(kept_count, index_size), index_size};
    select_in_input_order(call, {job.sort, job.keys, {0, k, kept_keys, kept_indices}});

    SortJob of_kept = job.sort.of_rows(segments.count, k);
    of_kept.keys = Column::in_place(kept_keys.data, kept_keys.size);
    of_kept.values = Column::in_place(kept_indices.data, kept_indices.size);
    sort(call, of_kept);
    take_sorted(call, of_kept, kept_indices, job);
    return true;
}

}  // namespace rocprim_shim
