// Binary search. CUB has none, and rocPRIM has none within segments.
#include "rocprim_shim/search.h"

#include "device/search/search_sorted.hpp"
#include "host/arguments.hpp"
#include "host/launch.hpp"
#include "src/block/find_first.hpp"
#include "src/sort/sort.hpp"

namespace rocprim_shim {
namespace {

void search(Call& call, const rocprim_shim_search_args& args) {
    SearchSorted kernel = {};
    kernel.keys = ranks_of(args.keys, args.order);
    kernel.needles = ranks_of(args.needles.data, args.order);
    kernel.key_segments = checked_segments(args.order.segments, args.order.len);
    kernel.needle_segments = checked_segments(args.needle_segments, args.needles.len);
    require(args.needles.type == args.order.key_type, "the needles must be of the keys' type");
    require(kernel.key_segments.count == kernel.needle_segments.count &&
                kernel.needle_segments.may_cover(args.needles.len),
            "the needles' segments must match the keys' and cover the needles");
    kernel.finds_upper = args.finds_upper;
    kernel.positions = store_integers(args.positions);

    const size_t needle_count = args.needles.len;
    const unsigned tile_len = for_each_tile_len(needle_count);
    const auto test = IsOutOfOrder::of(kernel.keys, kernel.key_segments);
    const size_t blocks =
        lesser(blocks_for(needle_count, tile_len) + (args.alarm ? blocks_to_find(test) : 0), max_blocks);
    launch(call, blocks,
           CheckedSearch{{needle_count, tile_len, kernel}, {test, nullptr, Alarm::at(args.alarm)}});
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_search, search)

}  // namespace rocprim_shim
