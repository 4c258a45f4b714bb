// Top-k: chooses a path. Those in top/ select; otherwise the keys are sorted with their indices.
#include "kernels/columns.hpp"
#include "thresholds.hpp"
#include "top/job.hpp"

namespace rocprim_shim::topping {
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

rocprim_shim_method top_by_sorting(Call& call, const Job& job) {
    sorting::Job order = job.order;
    const size_t len = order.len, key_size = job.key_size(), index_size = len > UINT32_MAX ? 8 : 4;
    void *keys = call.take(len, key_size), *indices = call.take(len, index_size);
    call.copy(keys, job.keys, len * key_size);
    kernels::map(call, len, kernels::Position{}, kernels::StoreLow{indices, index_size});
    order.keys = kernels::Column::of({keys, keys, nullptr}, key_size);
    order.values = kernels::Column::of({indices, indices, nullptr}, index_size);
    const rocprim_shim_method method = sort(call, order);
    const size_t count = job.k - job.first;
    kernels::for_each(call, order.segments.count * count,
                      Keep{order.segments,
                           job.first,
                           count,
                           kernels::Mover::of({keys, job.best, key_size}),
                           {indices, index_size},
                           job.indices});
    return method;
}

}  // namespace

rocprim_shim_method top(Call& call, const Job& job) {
    constexpr Thresholds t = vendor::thresholds;
    const Segments& segments = job.order.segments;
    if (job.first == job.k || segments.count == 0) return sorting::no_method;
    const Call::Scope scope(call);
    const bool forced = job.order.method == ROCPRIM_SHIM_METHOD_SELECT;
    if (job.suits_tiers() &&
        (forced || (job.order.method == ROCPRIM_SHIM_METHOD_AUTO && segments.longest >= t.select_from))) {
        if (top_by_descent(call, job)) return ROCPRIM_SHIM_METHOD_SELECT;
        if ((forced || segments.covered >= t.narrow_from) && top_by_narrowing(call, job))
            return ROCPRIM_SHIM_METHOD_SELECT;
    }
    return top_by_sorting(call, job);
}

}  // namespace rocprim_shim::topping

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_top(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                     const rocprim_shim_sort_options* options, const void* keys, size_t first,
                                     size_t count, void* best, rocprim_shim_results indices) {
    return run(queue, scratch, [&](Call& call) {
        topping::top(call, {sorting::Job::checked(*options), keys, first, first + count, best,
                            kernels::store_integers(indices)});
    });
}

rocprim_shim_status rocprim_shim_top_method(rocprim_shim_queue queue,
                                            const rocprim_shim_sort_options* options, size_t first,
                                            size_t count, rocprim_shim_method* method) {
    return rehearse(queue, [&](Call& call) {
        *method = topping::top(
            call, {sorting::Job::checked(*options), nullptr, first, first + count, nullptr, {nullptr, 4}});
    });
}
