// Order checks and binary search. CUB has neither, and rocPRIM no search within segments.
#include "rocprim_shim/search.h"

#include "kernels/columns.hpp"
#include "kernels/find.hpp"
#include "support/segments.hpp"

using namespace rocprim_shim;

namespace {

kernels::LoadRank ranks_of(const void* keys, const rocprim_shim_sort_options& options) {
    return kernels::LoadRank::of(keys, options.key_type, options.descending, options.begin_bit,
                                 options.end_bit);
}

struct OutOfOrder {
    kernels::LoadRank ranks;
    Segments segments;
    size_t segment;

    __device__ bool operator()(size_t i) {
        if (i == 0 || ranks(i - 1) <= ranks(i)) return false;
        segment = segments.first_reaching(i + 1, segment);
        return segments.begin(segment) < i;
    }
};

struct Search {
    kernels::LoadRank keys, needles;
    Segments of_keys, of_needles;
    bool upper;
    size_t segment;

    __device__ uint64_t operator()(size_t i) {
        segment = of_needles.first_reaching(i + 1, segment);
        const size_t begin = of_keys.begin(segment);
        return kernels::count_before(keys, begin, of_keys.end(segment) - begin, needles(i), upper);
    }
};

}  // namespace

rocprim_shim_status rocprim_shim_first_unsorted(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                                const rocprim_shim_sort_options* options, const void* keys,
                                                size_t* first) {
    return run(queue, scratch, [&](Call& call) {
        const Segments segments = Segments::of(options->segments, options->len);
        kernels::find_first(call, segments.extent, OutOfOrder{ranks_of(keys, *options), segments, 0}, first);
    });
}

rocprim_shim_status rocprim_shim_search(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                        const rocprim_shim_sort_options* options, const void* keys,
                                        rocprim_shim_numbers needles,
                                        const rocprim_shim_segments* needle_segments, uint32_t upper,
                                        rocprim_shim_results positions) {
    return run(queue, scratch, [&](Call& call) {
        const Search search{ranks_of(keys, *options),
                            ranks_of(needles.data, *options),
                            Segments::of(options->segments, options->len),
                            Segments::of(needle_segments, needles.len),
                            upper != 0,
                            0};
        require(needles.type == options->key_type, "the needles must be of the keys' type");
        require(search.of_keys.count == search.of_needles.count && !search.of_needles.has_gaps(needles.len),
                "the needles' segments must match the keys' and cover the needles");
        kernels::map(call, needles.len, search, kernels::store_integers(positions));
    });
}
