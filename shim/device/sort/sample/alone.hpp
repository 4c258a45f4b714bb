// Computes: the sample sort of an array so short that one block is quicker than three launches.
// Method: the whole array is one leaf, which the block loads from the keys.
// Shared memory: that of leaves.hpp.
// Barriers: those of `BucketSort`.
#pragma once
#include "device/sort/sample/leaves.hpp"

namespace rocprim_shim::sample_sort {

template <class Code>
struct SortAlone {
    using Leaf = SortLeaves<Code>;
    static constexpr unsigned rounds = lesser(Leaf::rounds, tuning::sample_sort_alone_up_to / threads);
    static constexpr unsigned capacity = rounds * threads;
    static constexpr LaunchShape shape = {threads, 1, sizeof(typename Leaf::Shared)};
    Source<Code> source;
    // The columns may be in place.
    Sink<Code> sink;

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, shape.large_shared_bytes / vector_bytes);
        auto& shared = *reinterpret_cast<typename Leaf::Shared*>(memory);
        const Striped<rounds> own = {source.len()};
        Item<Code> items[rounds];
        uint32_t slots[rounds];
        source.load(0, own, items);
        Leaf::find_slots(shared, own.len, items, slots);
        sink.template store</*IsWhole=*/true>(
            own, [&](unsigned k) { return items[k]; }, [&](unsigned k) { return slots[k]; });
    }
};

}  // namespace rocprim_shim::sample_sort
