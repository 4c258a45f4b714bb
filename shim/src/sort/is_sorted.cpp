// Checking the order of keys.
#include "device/block/out_of_order.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "src/block/find_first.hpp"
#include "src/sort/sort.hpp"

namespace rocprim_shim {

LoadRank ranks_of(const void* keys, const rocprim_shim_sort_options& options) {
    require_built(options.key_type);
    require(options.begin_bit <= options.end_bit && options.end_bit <= 64,
            "the bit range is outside the key");
    const Format key = format_of(options.key_type);
    const BitRange bits = {options.begin_bit, options.end_bit};
    require(key.kind != Kind::Float || (bits.begin == 0 && bits.end >= key.bits()),
            "float keys take no bit range");
    LoadRank ranks = LoadRank::of(keys, key, options.descending, options.nans_last);
    ranks.order = ranks.order.within(bits);
    return ranks;
}

namespace {

void find_first_unsorted(Call& call, const rocprim_shim_first_unsorted_args& args) {
    const Segments segments = checked_segments(args.order.segments, args.order.len);
    find_first(call, IsOutOfOrder::of(ranks_of(args.keys, args.order), segments), args.verdict);
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_first_unsorted, find_first_unsorted)

}  // namespace rocprim_shim
