// Merging.
#include "rocprim_shim/merge.h"

#include "device/core/segments.hpp"
#include "device/sort/merge.hpp"
#include "device/sort/vendor_functors.hpp"
#include "host/arguments.hpp"
#include "host/built_types.hpp"
#include "host/launch.hpp"
#include "limits.hpp"
#include "merge.hpp"
#include "vendor/iterators.hpp"

using namespace rocprim_shim;

namespace {

// It is a template so that only one branch is compiled.
template <bool ByVendor>
void merge_inputs(Call& call, const MergeInput& first, const MergeInput& second) {
    const size_t len = first.len + second.len;
    if (len == 0) return;
    const size_t parts = first.copy_value.parts_in(len);
    if constexpr (ByVendor) {
        const auto numbers = generate<uint32_t>(LoadIndex{});
        uint32_t* merged_numbers = call.take<uint32_t>(len);
        call.vendor([&](void* temp, size_t& bytes) {
            return vendor::merge(temp, bytes, generate<uint64_t>(first.ranks), numbers, first.len,
                                 generate<uint64_t>(second.ranks), numbers + first.len, second.len,
                                 generate<uint64_t>(Discard{}), merged_numbers, CodeLess<uint64_t, false>{},
                                 call.stream());
        });
        map(call, parts, LoadMergedNumber{merged_numbers, first.copy_value.part_bits},
            MoveMerged{{first, second}});
    } else {
        for_each(call, parts, MergeBySearch{{first, second}});
    }
}

}  // namespace

rocprim_shim_status rocprim_shim_merge(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                       rocprim_shim_type key_type, uint32_t descending,
                                       rocprim_shim_merge_input first, rocprim_shim_merge_input second,
                                       void* keys, void* values, size_t value_size) {
    return run(queue, scratch, [&](Call& call) {
        const KeyType given = KeyType::of(key_type);
        require_built(given.type);
        require(first.len + second.len <= segment_limit, "the inputs are too long to merge");
        const Format key = format_of(given.type);
        const auto prepare = [&](rocprim_shim_merge_input input) {
            return MergeInput{LoadRank::of(input.keys, key, descending != 0, given.nans_last), input.len,
                              CopyElement::of(input.keys, keys, key.size),
                              CopyElement::of(input.values, values, value_size)};
        };
        const MergeInput first_input = prepare(first);
        MergeInput second_input = prepare(second);
        // Their alignments may differ, but any number of parts serves any word.
        second_input.copy_value.part_bits = first_input.copy_value.part_bits;
        merge_inputs<vendor::merge_is_sound>(call, first_input, second_input);
    });
}
