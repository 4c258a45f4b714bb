// Merging. The vendor merges the keys' ranks and numbers, and the keys and values follow those.
#include "rocprim_shim/merge.h"

#include "kernels/columns.hpp"
#include "kernels/find.hpp"
#include "merge.hpp"
#include "support/iterators.hpp"
#include "support/segments.hpp"

namespace rocprim_shim::merging {

// Elements are numbered through the first input, and on through the second.
struct Place {
    size_t first_len;
    kernels::Mover first_key, first_value, second_key, second_value;

    SHIM_FN void operator()(size_t to, size_t number) const {
        if (number < first_len)
            first_key(to, number), first_value(to, number);
        else
            second_key(to, number - first_len), second_value(to, number - first_len);
    }
};

struct Discard {
    SHIM_FN Discard operator()(ptrdiff_t) const { return {}; }
    SHIM_FN void operator=(uint64_t) const {}
};

struct Less {
    SHIM_FN bool operator()(uint64_t a, uint64_t b) const { return a < b; }
};

// An element goes after those before it in its own input, and those of the other that a search finds.
struct PlaceBySearch {
    kernels::LoadRank first, second;
    size_t second_len;
    Place place;

    __device__ void operator()(size_t number) const {
        if (number < place.first_len)
            return place(number + kernels::count_before(second, 0, second_len, first(number), false), number);
        const size_t i = number - place.first_len;
        place(i + kernels::count_before(first, 0, place.first_len, second(i), true), number);
    }
};

template <bool ByVendor>
void merge(Call& call, const PlaceBySearch& job) {
    const size_t first_len = job.place.first_len;
    if constexpr (ByVendor) {
        const auto numbers = generate<uint32_t>(kernels::Position{});
        if (first_len + job.second_len == 0) return;
        uint32_t* merged = call.take<uint32_t>(first_len + job.second_len);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::merge(temp, bytes, generate<uint64_t>(job.first), numbers, first_len,
                                 generate<uint64_t>(job.second), numbers + first_len, job.second_len,
                                 generate<uint64_t>(Discard{}), merged, Less{}, call.stream());
        });
        kernels::map(call, first_len + job.second_len, kernels::LoadLow{merged, 4}, job.place);
    } else {
        kernels::for_each(call, first_len + job.second_len, job);
    }
}

}  // namespace rocprim_shim::merging

using namespace rocprim_shim;
using namespace rocprim_shim::merging;

rocprim_shim_status rocprim_shim_merge(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       rocprim_shim_type key_type, uint32_t descending,
                                       rocprim_shim_merge_input first, rocprim_shim_merge_input second,
                                       void* keys, void* values, size_t value_size) {
    return run(queue, scratch, [&](Call& call) {
        using kernels::LoadRank, kernels::Mover;
        require_built(key_type);
        require(first.len + second.len <= segment_limit, "the inputs are too long to merge");
        const size_t key_size = format_of(key_type).size;
        const Place place{
            first.len, Mover::of({first.keys, keys, key_size}), Mover::of({first.values, values, value_size}),
            Mover::of({second.keys, keys, key_size}), Mover::of({second.values, values, value_size})};
        merge<vendor::merge_is_sound>(call,
                                      {LoadRank::of(first.keys, key_type, descending),
                                       LoadRank::of(second.keys, key_type, descending), second.len, place});
    });
}
