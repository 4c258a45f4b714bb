// Order checks and binary search. CUB has neither, and rocPRIM no search within segments.
#include "rocprim_shim/search.h"

#include "device/sort/search_sorted.hpp"
#include "find_first.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"

using namespace rocprim_shim;

namespace {

LoadRank ranks_of(const void* keys, const rocprim_shim_sort_options& options) {
    const auto [type, nans_last] = KeyType::of(options.key_type);
    require_built(type);
    require(options.begin_bit <= options.end_bit && options.end_bit <= 64,
            "the bit range is outside the key");
    const Format key = format_of(type);
    const BitRange bits = {options.begin_bit, options.end_bit};
    require(key.kind != Kind::Float || (bits.begin == 0 && bits.end >= key.bits()),
            "float keys take no bit range");
    LoadRank ranks = LoadRank::of(keys, key, options.descending != 0, nans_last);
    ranks.order = ranks.order.within(bits);
    return ranks;
}

}  // namespace

rocprim_shim_status rocprim_shim_first_unsorted(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_sort_options* options, const void* keys,
                                                size_t* first) {
    return run(queue, scratch, [&](Call& call) {
        const Segments segments = checked_segments(options->segments, options->len);
        find_first(call, segments.extent, IsOutOfOrder{ranks_of(keys, *options), segments}, first);
    });
}

rocprim_shim_status rocprim_shim_search(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_sort_options* options, const void* keys,
                                        rocprim_shim_numbers needles,
                                        const rocprim_shim_segments* needle_segments, uint32_t upper,
                                        rocprim_shim_results positions) {
    return run(queue, scratch, [&](Call& call) {
        SearchSorted search = {};
        search.keys = ranks_of(keys, *options);
        search.needles = ranks_of(needles.data, *options);
        search.key_segments = checked_segments(options->segments, options->len);
        search.needle_segments = checked_segments(needle_segments, needles.len);
        require(needles.type == KeyType::of(options->key_type).type, "the needles must be of the keys' type");
        require(search.key_segments.count == search.needle_segments.count &&
                    search.needle_segments.may_cover(needles.len),
                "the needles' segments must match the keys' and cover the needles");
        search.finds_upper = upper != 0;
        search.positions = store_integers(positions);
        for_each(call, needles.len, search);
    });
}
