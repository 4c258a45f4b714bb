// Top-k: a stable sort of the keys with their indices, of which the wanted positions are kept.
#include "rocprim_shim/top.h"

#include "algorithms.hpp"
#include "kernels/columns.hpp"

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

void top(Call& call, const rocprim_shim_sort_options& options, const void* keys, size_t first, size_t count,
         void* best, rocprim_shim_results indices) {
    require_built(options.key_type);
    const Segments segments = Segments::of(options.segments, options.len);
    if (count == 0 || segments.count == 0) return;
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
