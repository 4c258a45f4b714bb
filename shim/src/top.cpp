// Top-k. A small k is selected; otherwise the keys are sorted with their indices, and the wanted ones kept.
#include "rocprim_shim/top.h"

#include "algorithms.hpp"
#include "kernels/columns.hpp"
#include "kernels/tiers.hpp"
#include "sort/job.hpp"
#include "thresholds.hpp"

namespace rocprim_shim {
namespace {

struct Keep {
    Segments segments;
    size_t first, count;
    kernels::Mover key;
    kernels::LoadLow sorted_index;
    kernels::StoreLow index;

    __device__ void operator()(size_t i) const {
        const size_t begin = segments.begin(i / count), from = begin + first + i % count;
        key(i, from);
        index(i, sorted_index(from) - begin);
    }
};

// A tier of this many elements is quicker to sort than to put another above.
constexpr size_t short_tier = 256;

// False, with nothing done, if there is no room for a tier of minima.
template <class Code>
bool select(Call& call, const sorting::Job& job, const void* keys, size_t first, size_t k, void* best,
            rocprim_shim_results indices) {
    using Tiers = kernels::Tiers<Code>;
    using Minima = kernels::TakeMinima<Code>;
    const Segments& segments = job.segments;
    const size_t key_size = format_of(job.key_type).size;
    // Every segment is given as many blocks and as much scratch as the longest.
    const bool even = segments.longest / 4 <= segments.covered / segments.count;
    if (!even || k > kernels::Descend<Code>::most_kept || segments.longest > segment_limit ||
        segments.count > max_blocks)
        return false;

    Tiers tiers = {segments, static_cast<const char*>(keys), key_size, job.ranks<Code>(), 0, 0, nullptr};
    const auto size_at = [&](unsigned tier) { return tier ? sizeof(Code) : key_size; };
    for (unsigned bits = Tiers::chunk_bits; bits == Tiers::chunk_bits;) {
        const size_t len = segments.longest >> tiers.top_shift;
        // With under 2k chunks, the k-th of them would rule out little.
        while (bits > 0 && len >> bits < 2 * k) --bits;
        if ((tiers.top > 0 && len <= short_tier) || size_at(tiers.top) << bits < 16) break;
        ++tiers.top, tiers.top_shift += bits;
    }
    if (tiers.top == 0) return false;

    // Twice the first tier holds them all, and does not grow as k falls.
    const size_t room = ((segments.longest + 16) >> lesser(tiers.top_shift, Tiers::chunk_bits - 1)) + 32;
    tiers.minima = call.take<Code>(segments.count * room);
    for (unsigned tier = 0; tier < tiers.top; ++tier) {
        const size_t spans = divide_up(tiers.room(tier) * size_at(tier), 16 * Minima::span_vectors);
        call.launch(divide_up(segments.count * spans, kernels::block_groups),
                    Minima{tiers, tier, uint32_t(spans)});
    }
    call.launch(segments.count,
                kernels::Descend<Code>{
                    tiers, uint32_t(first), uint32_t(k), {best, key_size}, kernels::store_integers(indices)});
    return true;
}

void top(Call& call, const rocprim_shim_sort_options& options, const void* keys, size_t first, size_t count,
         void* best, rocprim_shim_results indices) {
    const sorting::Job job = sorting::Job::checked(options);
    const Segments& segments = job.segments;
    if (count == 0 || segments.count == 0) return;
    bool selected = false;
    if (job.method == ROCPRIM_SHIM_SELECT ||
        (job.method == ROCPRIM_SHIM_AUTO && segments.longest >= vendor::thresholds.select_from))
        kernels::with_key_code(format_of(job.key_type).size, [&](auto code) {
            selected = select<decltype(code)>(call, job, keys, first, first + count, best, indices);
        });
    if (selected) return;

    const size_t len = options.len, key_size = format_of(options.key_type).size;
    const size_t index_size = len > UINT32_MAX ? 8 : 4;
    void *sorted_keys = call.take(len, key_size), *order = call.take(len, index_size);
    call.copy(sorted_keys, keys, len * key_size);
    kernels::map(call, len, kernels::Position{}, kernels::StoreLow{order, index_size});
    sorting::sort(call, options, {sorted_keys, sorted_keys, nullptr}, {order, order, nullptr}, index_size);
    kernels::for_each(call, segments.count * count,
                      Keep{segments,
                           first,
                           count,
                           kernels::Mover::of({sorted_keys, best, key_size}),
                           {order, index_size},
                           kernels::store_integers(indices)});
}

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_top(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                     const rocprim_shim_sort_options* options, const void* keys, size_t first,
                                     size_t count, void* best, rocprim_shim_results indices) {
    return run(queue, scratch, [&](Call& call) { top(call, *options, keys, first, count, best, indices); });
}
