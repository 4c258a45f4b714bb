// Computes: whether untrusted segment offsets are valid, a summary of their lengths, and a 32-bit copy.
// Method: a grid-stride loop, a block reduction, and then one atomic for each field of the summary.
// Shared memory and barriers: those of one `block_reduce`.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"

namespace rocprim_shim {

// The first fields of the C ABI's rocprim_shim_import_summary.
struct OffsetSummary {
    // The two minima, `first_invalid` and `shortest`, start as all ones. The other fields start as 0.
    uint32_t first_invalid;
    uint32_t shortest;
    uint32_t longest;
    uint32_t covered;
    uint32_t extent;
};

struct ImportOffsets {
    static constexpr LaunchShape shape = {};
    size_t count;
    const void* begins;
    const void* ends;
    // Whether `begins` and `ends` have 64-bit offsets, and not 32-bit ones.
    bool are_wide;
    // `ends_out` may be `begins_out + 1`.
    uint32_t* begins_out;
    uint32_t* ends_out;
    OffsetSummary* summary;

    static constexpr uint32_t none = all_ones<uint32_t>;

    // Offsets are read as unsigned, so a negative offset exceeds `segment_limit`.
    __device__ uint64_t load(const void* offsets, size_t i) const {
        return are_wide ? static_cast<const uint64_t*>(offsets)[i] : static_cast<const uint32_t*>(offsets)[i];
    }

    // Copies one segment's offsets, and returns that segment's summary.
    __device__ OffsetSummary import_segment(size_t i) const {
        const uint64_t begin = load(begins, i);
        const uint64_t end = load(ends, i);
        const bool overlaps_previous = i > 0 && begin < load(ends, i - 1);
        const bool is_invalid = begin > end || end > segment_limit || overlaps_previous;

        const bool begin_is_previous_end = i > 0 && ends_out == begins_out + 1;
        if (!begin_is_previous_end) begins_out[i] = uint32_t(begin);
        ends_out[i] = uint32_t(end);

        const uint32_t len = uint32_t(end - begin);
        return {is_invalid ? uint32_t(i) : none, len, len, len, uint32_t(end)};
    }

    __device__ void operator()() const {
        const auto join = [](const OffsetSummary& a, const OffsetSummary& b) {
            return OffsetSummary{lesser(a.first_invalid, b.first_invalid), lesser(a.shortest, b.shortest),
                                 greater(a.longest, b.longest), a.covered + b.covered,
                                 greater(a.extent, b.extent)};
        };
        OffsetSummary share = {none, none, 0, 0, 0};
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < count; i += gridDim.x * block_threads)
            share = join(share, import_segment(i));
        const OffsetSummary total = block_reduce(share, join);
        if (threadIdx.x != 0) return;
        atomicMin(&summary->first_invalid, total.first_invalid);
        atomicMin(&summary->shortest, total.shortest);
        atomicMax(&summary->longest, total.longest);
        atomicAdd(&summary->covered, total.covered);
        atomicMax(&summary->extent, total.extent);
    }
};

}  // namespace rocprim_shim
