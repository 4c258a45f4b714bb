// The merge of two sorted arrays. It uses our own kernels, since the vendors' merges go out of bounds on
// unsorted input. Before ROCm 6.3, rocPRIM's merge does so on sorted input too.
#include "device/sort/merge.hpp"

#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"
#include "rocprim_shim/sort.h"

namespace rocprim_shim {
namespace {

MergeColumn column_of(const void* first, const void* second, void* output, size_t size) {
    MergeColumn column = {CopyElement::of(first, output, size), CopyElement::of(second, output, size)};
    // The kernel needs both copies to cut an element into the same number of parts. The inputs' alignments,
    // and so their word sizes, may differ, but any number of parts works with any word size.
    column.second.part_bits = column.first.part_bits;
    return column;
}

void merge(Call& call, const rocprim_shim_merge_args& args) {
    require_built(args.key_type);
    const size_t len = args.first.len + args.second.len;
    require(len <= segment_limit, "the inputs are too long to merge");
    if (len == 0) return;
    const Format key = format_of(args.key_type);
    with_key_code(key.size, [&](auto code) {
        using Code = decltype(code);
        const size_t tiles = divide_up(len, merge_tile);
        const ArrayMerge<Code> arrays = {
            KeyOrder<Code>::of(key, args.descending),
            args.nans_last,
            uint32_t(args.first.len),
            uint32_t(args.second.len),
            column_of(args.first.keys, args.second.keys, args.keys, key.size),
            column_of(args.first.values, args.second.values, args.values, args.value_size),
            call.take<uint32_t>(tiles + 1)};
        launch(call, divide_up(tiles + 1, block_threads), SplitArrays<Code>{arrays});
        launch(call, tiles, MergeArrays<Code>{arrays});
    });
}

}  // namespace

SHIM_ENTRY_POINT(rocprim_shim_merge, merge)

}  // namespace rocprim_shim
