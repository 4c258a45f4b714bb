// Computes: for each digit, the number of keys and of fragments in a group of a bucket's tiles. It also finds
//   the group's least and greatest rank.
// Method: a block takes a group, and thread d adds up digit d over the rows of the group's tiles.
// Shared memory and barriers: those of a block reduction.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/distribution/tuning.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

struct alignas(8) Tally {
    uint32_t keys;
    uint32_t fragments;

    __device__ Tally operator+(Tally other) const { return {keys + other.keys, fragments + other.fragments}; }
};

template <class Code>
struct GroupTally {
    Tally digits[digit_count];
    Extent<Code> extent;
};

// The rows of a group's tiles, for a block with a thread for each digit.
template <class Code>
struct GroupRows {
    // Points to the row of the bucket's first tile.
    const TileRow<Code>* rows;
    uint32_t first_tile;
    uint32_t end_tile;

    __device__ static GroupRows of(const Group<Code>& group, const TileRow<Code>* all_rows) {
        return {all_rows + group.bucket.first_row(), group.first_tile(), group.end_tile()};
    }

    static constexpr unsigned batch_tiles = tuning::distribution_plan_loads;

    // Calls `function(tile, start, len)` for each fragment of this thread's digit, in order, in the batch of
    // tiles that begins at tile `first`.
    template <class Function>
    __device__ void for_each_fragment(uint32_t first, Function function) const {
        uint32_t starts[batch_tiles];
        uint32_t ends[batch_tiles];
#pragma unroll
        for (unsigned k = 0; k < batch_tiles; ++k) {
            const TileRow<Code>& row = rows[lesser(first + k, end_tile - 1)];
            starts[k] = row.starts[threadIdx.x];
            ends[k] = row.starts[threadIdx.x + 1];
        }
#pragma unroll
        for (unsigned k = 0; k < batch_tiles; ++k)
            if (first + k < end_tile && ends[k] != starts[k])
                function(first + k, starts[k], ends[k] - starts[k]);
    }

    __device__ Tally tally() const {
        Tally tally = {};
        for (uint32_t first = first_tile; first < end_tile; first += batch_tiles)
            for_each_fragment(first, [&](uint32_t, uint32_t, uint32_t len) {
                tally = tally + Tally{len, 1};
            });
        return tally;
    }

    // The extent of this thread's share of the group's tiles. The caller reduces it across the block.
    __device__ Extent<Code> extent() const {
        auto extent = Extent<Code>::empty();
        for (uint32_t tile = first_tile + threadIdx.x; tile < end_tile; tile += digit_count)
            extent = extent.joined(rows[tile].extent);
        return extent;
    }
};

// The tallies of this thread's digit, as the block that plans one group of a bucket needs them.
template <class Code>
struct DigitTallies {
    Tally earlier_groups;
    Tally own_group;
    Tally bucket;
    // The least and the greatest rank of all the bucket's keys.
    Extent<Code> extent;

    // Every thread of the block must call it.
    __device__ static DigitTallies of(const Group<Code>& group, const GroupRows<Code>& own_rows,
                                      const GroupTally<Code>* tallies) {
        static_assert(tuning::distribution_max_groups <= digit_count);
        const uint32_t group_count = group.bucket.groups();
        DigitTallies counts = {};
        if (group_count == 1) {
            counts.extent = own_rows.extent();
            counts.own_group = own_rows.tally();
            counts.bucket = counts.own_group;
        } else {
            const GroupTally<Code>* const all = tallies + group.bucket.first_group_tally();
            counts.extent = all[lesser(uint32_t(threadIdx.x), group_count - 1)].extent;
            counts.own_group = all[group.index].digits[threadIdx.x];
#pragma unroll tuning::distribution_plan_loads
            for (uint32_t other = 0; other < group_count; ++other) {
                if (other == group.index) counts.earlier_groups = counts.bucket;
                counts.bucket = counts.bucket + all[other].digits[threadIdx.x];
            }
        }
        counts.extent = joined_across_block<digit_count>(counts.extent);
        return counts;
    }
};

// Writes each group's tallies to the table, with a block for each group. It skips a bucket of one group:
// `PlanParts` tallies such a bucket itself, so the bucket needs no entry in the table.
template <class Code>
struct TallyGroups {
    static constexpr LaunchShape shape = {digit_count, tuning::distribution_plan_resident_blocks};
    List<Group<Code>> groups;
    const TileRow<Code>* rows;
    GroupTally<Code>* tallies;

    __device__ void operator()() const {
        groups.for_each([&](const Group<Code>& group) {
            if (group.bucket.groups() == 1) return;
            const auto own_rows = GroupRows<Code>::of(group, rows);
            GroupTally<Code>& result = tallies[group.bucket.first_group_tally() + group.index];
            const Extent<Code> share = own_rows.extent();
            result.digits[threadIdx.x] = own_rows.tally();
            const Extent<Code> extent = joined_across_block<digit_count>(share);
            if (threadIdx.x == 0) result.extent = extent;
        });
    }
};

}  // namespace rocprim_shim::distribution
