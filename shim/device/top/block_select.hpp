// Computes: the top k of each segment, where k keys fit shared memory; or the single key at any sorted
//   position of each segment.
// Method: segment_lister.hpp lists the wanted keys, and bucket_sort.hpp sorts the list. The kernel
//   `SelectInSegments` does both, with one block for each segment.
//
//   A few long segments, or a few with a large k, would leave most of the GPU idle, so such segments are cut
//   into slices and take two kernels. `ListSlices` gives each slice a block, which saves its list in global
//   memory. `JoinSlices` has a block for each slice too. Each of its blocks joins all the lists of its
//   segment, and sorts a share of the results.
// Shared memory: a `SegmentLister::Shared`.
// Barriers: one after the slices' lists are joined, and those of segment_lister.hpp and bucket_sort.hpp.
#pragma once

#include "device/block/bucket_sort.hpp"
#include "device/block/segment_plan.hpp"
#include "device/core/kernel.hpp"
#include "device/top/segment_lister.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

// The arguments and the steps that the three kernels below share.
template <class Code>
struct BlockSelect {
    using Lister = SegmentLister<Code>;
    using Node = Candidate<Code>;

    static constexpr unsigned threads = Lister::threads;
    static constexpr unsigned capacity = Lister::capacity;
    static constexpr LaunchShape kernel_shape = {threads, 1, sizeof(typename Lister::Shared)};

    TopInput<Code> input;
    // Either `output.k` is at most `Lister::max_k`, or each segment has a single result.
    TopOutput output;

    __device__ Lister lister_of(size_t segment) const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(typename Lister::Shared) / vector_bytes);
        auto& shared = *reinterpret_cast<typename Lister::Shared*>(memory);
        const char* const keys =
            static_cast<const char*>(input.keys.data) + input.segments.begin(segment) * input.keys.size;
        return {input, output, shared, keys, uint32_t(input.segments.length(segment))};
    }

    // Sorts the list and writes the results. The results are cut into `shares` parts, and this block writes
    // part number `share`.
    __device__ void write_results(size_t segment, const Lister& lister, Listed listed, uint32_t share,
                                  uint32_t shares) const {
        const auto first = uint32_t(output.first);
        const uint32_t k = lister.k();
        const auto write_result = [&](uint32_t slot, Node node) {
            const uint32_t sorted_position = listed.before + slot;
            if (sorted_position >= first && sorted_position < k)
                output.write(segment * output.per_segment() + (sorted_position - first), input, segment,
                             node.position, node.rank);
        };
        const uint32_t wanted = k - listed.before;

        const BucketSort<threads, capacity, 1 << Lister::digit_bits, Node, Ties::AtGreatestRank> sort = {
            lister.shared.list, listed.count, lister.shared.counters};
        sort.visit_sorted(wanted * share / shares, wanted * (share + 1) / shares, write_result);
    }
};

template <class Code>
struct SelectInSegments {
    static constexpr LaunchShape shape = BlockSelect<Code>::kernel_shape;

    BlockSelect<Code> select;
    // If null, there is a block for each segment. Otherwise these are the entries of a segment plan for the
    // tiles of its long segments, and there is a block for each entry. The block of a segment's first tile
    // takes the whole segment, and the other blocks exit.
    const PlanEntry* long_entries;

    __device__ void operator()() const {
        if (long_entries && long_entries[blockIdx.x].long_entry.tile_in_segment != 0) return;
        const size_t segment = long_entries ? long_entries[blockIdx.x].long_entry.segment : blockIdx.x;
        const SegmentLister<Code> lister = select.lister_of(segment);
        if (!lister.has_results()) return;
        const Listed listed = lister.list_results(/*may_sample=*/lister.k() <= lister.max_k);
        select.write_results(segment, lister, listed, 0, 1);
    }
};

// The slices' lists, in global memory. Block b of `ListSlices` and of `JoinSlices` has slice `b % count` of
// segment `b / count`.
template <class Code>
struct Slices {
    // The number of slices in each segment. It is a power of two, and at most the number of warps in a block.
    uint32_t count;
    // For each block: room for `capacity` nodes, and the `Listed::count` of its list.
    Candidate<Code>* lists;
    uint32_t* list_lens;

    __device__ size_t segment() const { return blockIdx.x / count; }
    __device__ uint32_t slice() const { return blockIdx.x % count; }
};

template <class Code>
struct ListSlices {
    static constexpr LaunchShape shape = BlockSelect<Code>::kernel_shape;
    static constexpr unsigned capacity = BlockSelect<Code>::capacity;

    BlockSelect<Code> select;
    Slices<Code> slices;

    __device__ void operator()() const {
        const SegmentLister<Code> lister = select.lister_of(slices.segment());
        if (!lister.has_results()) return;
        const uint32_t listed = lister.list_slice(slices.slice(), slices.count).count;
        if (threadIdx.x == 0) slices.list_lens[blockIdx.x] = listed;
        for (uint32_t i = threadIdx.x; i < lesser(listed, uint32_t(capacity)); i += shape.threads)
            slices.lists[size_t(blockIdx.x) * capacity + i] = lister.shared.list[i];
    }
};

template <class Code>
struct JoinSlices {
    static constexpr LaunchShape shape = BlockSelect<Code>::kernel_shape;
    static constexpr unsigned capacity = BlockSelect<Code>::capacity;

    BlockSelect<Code> select;
    Slices<Code> slices;

    __device__ void operator()() const {
        const SegmentLister<Code> lister = select.lister_of(slices.segment());
        if (!lister.has_results()) return;
        Listed listed = {0, join(lister.shared.list)};
        uint32_t shares = slices.count;
        if (!lister.holds_results(listed)) {
            // The sample's bound passed too few keys, or too many for the list. The segment's first block
            // then selects again from the whole segment, by itself.
            if (slices.slice() != 0) return;
            listed = lister.list_results(/*may_sample=*/false);
            shares = 1;
        }
        select.write_results(slices.segment(), lister, listed, slices.slice(), shares);
    }

    // Concatenates the lists of the segment's slices into `list`, if they fit. Returns the sum of their
    // lengths, even if they do not fit. The warps are divided evenly among the slices.
    __device__ uint32_t join(Candidate<Code>* list) const {
        const size_t first_block = slices.segment() * slices.count;
        const uint32_t slice = warp() % slices.count;
        const uint32_t lane_len = lane() < slices.count ? slices.list_lens[first_block + lane()] : 0;
        const uint32_t inclusive = warp_inclusive_scan(lane_len, Add{});
        const uint32_t total = shuffle(inclusive, warp_lanes - 1);
        const uint32_t len = shuffle(lane_len, slice);
        const uint32_t begin = shuffle(inclusive, slice) - len;

        const Candidate<Code>* const slice_list = slices.lists + (first_block + slice) * capacity;
        const uint32_t copied = total <= capacity ? len : 0;
#pragma unroll tuning::block_select_loads
        for (uint32_t i = warp() / slices.count * warp_lanes + lane(); i < copied;
             i += shape.threads / slices.count)
            list[begin + i] = slice_list[i];
        __syncthreads();
        return total;
    }
};

}  // namespace rocprim_shim
