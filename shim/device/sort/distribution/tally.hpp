// Computes: for each digit, the keys and the runs in a group of a bucket's tiles; and the group's least and
//   greatest rank.
// Method: a block takes a group, and a thread adds up one digit of the tiles' rows.
// Shared memory and barriers: those of a block reduction.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

struct alignas(8) Tally {
    uint32_t keys;
    uint32_t runs;

    __device__ Tally operator+(Tally other) const { return {keys + other.keys, runs + other.runs}; }
};

template <class Code>
struct GroupTally {
    Tally digits[digit_count];
    Extent<Code> extent;
};

// The rows of a group's tiles, for a block with a thread for each digit.
template <class Code>
struct GroupRows {
    // From the bucket's first.
    const TileRow<Code>* rows;
    uint32_t first_tile;
    uint32_t end_tile;

    __device__ static GroupRows of(const Group<Code>& group, const TileRow<Code>* all_rows) {
        return {all_rows + group.bucket.first_row(), group.first_tile(), group.end_tile()};
    }

    static constexpr unsigned batch_tiles = tuning::distribution_plan_loads;

    // Calls `function(tile, start, len)` for each run of this thread's digit in the batch of tiles from
    // `first`, in order.
    template <class Function>
    __device__ void for_each_run(uint32_t first, Function function) const {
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
            for_each_run(first, [&](uint32_t, uint32_t, uint32_t len) { tally = tally + Tally{len, 1}; });
        return tally;
    }

    // Of this thread's share of the tiles.
    __device__ Extent<Code> extent() const {
        auto extent = Extent<Code>::empty();
        for (uint32_t tile = first_tile + threadIdx.x; tile < end_tile; tile += digit_count)
            extent = extent.joined(rows[tile].extent);
        return extent;
    }
};

// A bucket of one group is left to `PlanParts`, which spares it a place in the table.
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
            const Extent<Code> extent = share.template of_block<digit_count>();
            if (threadIdx.x == 0) result.extent = extent;
        });
    }
};

}  // namespace rocprim_shim::distribution
