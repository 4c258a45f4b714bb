// Computes: after a split of the distribution sort, the list of each bucket's runs, and what becomes of each
//   digit's part: a bucket of the next level, or a part of a leaf.
// Method: a block takes a group of a bucket's tiles, and a thread a digit. A scan of the digits' tallies
//   gives their parts of the bucket. The thread then lists its runs in the group, and the pieces of a long
//   part that begin in them. Short parts are joined greedily, from the left, into leaves that are as long as
//   they can be. The bucket's first block lists those.
// Shared memory: for each digit, a batch of its runs; and where its part ends, where a leaf that starts with
//   it would end, and whether one does.
// Barriers: after each of the last three is written, and those of block scans and a block reduction. The runs
//   stay within a warp.
#pragma once
#include "device/core/search.hpp"
#include "device/sort/distribution/tally.hpp"

namespace rocprim_shim::distribution {

template <class Code>
struct PlanParts {
    static constexpr LaunchShape shape = {digit_count, tuning::distribution_plan_resident_blocks};
    static constexpr unsigned batch_tiles = GroupRows<Code>::batch_tiles;
    static_assert(warp_lanes % batch_tiles == 0);
    List<Group<Code>> groups;
    const TileRow<Code>* rows;
    const GroupTally<Code>* tallies;
    // Null, except at the first level.
    const Sample<Code>* sample;
    // Whether the split wrote to the output. A leaf cannot be written there while others are reading their
    // runs, so the next split moves it to the spare first.
    bool is_in_output;

    Run* runs;
    List<Group<Code>> next_groups;
    List<Tile<Code>> next_tiles;
    List<Piece> leaves;

    // Of this thread's digit.
    struct Tallies {
        Tally earlier_groups;
        Tally own_group;
        Tally bucket;
        // Of all the bucket's keys.
        Extent<Code> extent;
    };

    __device__ void operator()() const {
        groups.for_each([&](const Group<Code>& group) { plan(group); });
    }

    __device__ uint32_t longest_leaf() const { return is_in_output ? short_len<Code> : leaf_len<Code>; }

    __device__ void plan(const Group<Code>& group) const {
        const Bucket<Code>& bucket = group.bucket;
        const auto own_rows = GroupRows<Code>::of(group, rows);
        const Tallies counts = add_up(group, own_rows);
        if (is_in_output && counts.extent.is_one_rank()) return;

        const uint32_t begin = bucket.begin + block_exclusive_sum<digit_count>(counts.bucket.keys);
        const uint32_t first_run = bucket.first_run() + block_exclusive_sum<digit_count>(counts.bucket.runs);
        const Piece part = {begin, counts.bucket.keys, first_run, first_run + counts.bucket.runs};
        const bool is_long = part.len > longest_leaf();
        const Extent<Code> ranks = is_long ? ranks_with_digit(bucket.spread, counts.extent) : counts.extent;
        const Bucket<Code> next = {part.begin, part.len, Spread<Code>::of(ranks.least, ranks.greatest)};
        // A long part whose keys are all equal is sorted. It is cut into leaves, which copy it to the output.
        const bool is_bucket = is_long && !ranks.is_one_rank();

        const uint32_t piece_len = is_bucket ? tile_len<Code> : longest_leaf();
        const auto pieces_before = [&](uint32_t offset) { return (offset + piece_len - 1) / piece_len; };
        Tally so_far = counts.earlier_groups;
        uint32_t piece = pieces_before(so_far.keys);
        const uint32_t piece_count = is_long ? pieces_before(so_far.keys + counts.own_group.keys) - piece : 0;
        Slots slots = reserve(is_bucket, piece_count);
        for (uint32_t first = own_rows.first_tile; first < own_rows.end_tile; first += batch_tiles) {
            const uint32_t batch_first_run = part.first_run + so_far.runs;
            Run* const batch = staged_runs(threadIdx.x);
            uint32_t batch_len = 0;
            own_rows.for_each_run(first, [&](uint32_t tile, uint32_t start, uint32_t len) {
                const uint32_t position = part.begin + so_far.keys;
                batch[batch_len++] = {position, bucket.tile_begin(tile) + start - position};
                so_far = so_far + Tally{len, 1};
            });
            for (; is_long && piece * piece_len < so_far.keys; ++piece) {
                const uint32_t offset = piece * piece_len;
                const auto has_begun = [&](uint32_t k) { return batch[k].begin <= part.begin + offset; };
                const uint32_t run = batch_first_run + partition_point(0u, batch_len, has_begun) - 1;
                const uint32_t len = lesser(part.len - offset, piece_len);
                if (is_bucket)
                    *slots.tiles++ = next.tile(piece, run, part.end_run);
                else
                    list_leaf({part.begin + offset, len, run, part.end_run}, slots);
            }
            write_staged_runs(batch_first_run, batch_len);
        }

        if (group.index != 0) return;
        if (is_bucket) list_groups(next_groups, next);
        const Piece leaf = leaf_that_starts_with(part);
        slots = reserve(false, leaf.len != 0);
        if (leaf.len != 0) list_leaf(leaf, slots);
    }

    // A digit's runs in a batch of tiles. An odd stride keeps the threads in different banks.
    __device__ static Run* staged_runs(uint32_t digit) {
        __shared__ Run staged[digit_count][batch_tiles + 1];
        return staged[digit];
    }

    // Each lane has staged `count` runs, for the list from `first` on. Neighbouring lanes write them
    // together, so that the stores coalesce. Every lane of the warp must call it.
    __device__ void write_staged_runs(uint32_t first, uint32_t count) const {
        const uint32_t k = lane() % batch_tiles;
        vendor::sync_warp();
#pragma unroll
        for (unsigned step = 0; step < warp_lanes; step += warp_lanes / batch_tiles) {
            const uint32_t owner = step + lane() / batch_tiles;
            const uint32_t owner_first = shuffle(first, owner);
            if (k < shuffle(count, owner))
                runs[owner_first + k] = staged_runs(warp() * warp_lanes + owner)[k];
        }
        vendor::sync_warp();
    }

    // Every thread of the block must call it.
    __device__ Tallies add_up(const Group<Code>& group, const GroupRows<Code>& own_rows) const {
        static_assert(tuning::distribution_max_groups <= digit_count);
        const uint32_t group_count = group.bucket.groups();
        Tallies counts = {};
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
        counts.extent = counts.extent.template of_block<digit_count>();
        return counts;
    }

    // Where this thread lists its next pieces.
    struct Slots {
        Tile<Code>* tiles;
        Piece* leaves;
    };

    __device__ Slots reserve(bool for_bucket, uint32_t count) const {
        return {next_tiles.reserve(for_bucket || is_in_output ? count : 0),
                leaves.reserve(for_bucket ? 0 : count)};
    }

    __device__ void list_leaf(const Piece& leaf, Slots& slots) const {
        // With a scale of 0, every key has the digit 0.
        if (is_in_output) *slots.tiles++ = {leaf, {0, 0}, Tile<Code>::no_row};
        *slots.leaves++ = is_in_output ? Piece::contiguous(leaf.begin, leaf.len) : leaf;
    }

    // Some rank within `extent` has this thread's digit. It finds the first and the last that do, a bit at a
    // time.
    __device__ Extent<Code> ranks_with_digit(const Spread<Code>& spread, const Extent<Code>& extent) const {
        const auto digit_of = [&](Code rank) {
            return sample ? sample->digit_of(rank) : range_digit(spread, rank);
        };
        Code first = extent.greatest;
        Code last = extent.least;
#pragma unroll 1
        for (unsigned bits = bit_length(Code(extent.greatest - extent.least)); bits != 0; --bits) {
            const Code step = Code(1) << (bits - 1);
            const Code earlier = first - lesser<Code>(step, first - extent.least);
            const Code later = last + lesser<Code>(step, extent.greatest - last);
            first = digit_of(earlier) >= threadIdx.x ? earlier : first;
            last = digit_of(later) <= threadIdx.x ? later : last;
        }
        return {first, last};
    }

    // It is empty if none does. Every thread of the block must call it.
    __device__ Piece leaf_that_starts_with(const Piece& part) const {
        __shared__ uint32_t part_ends[digit_count];
        __shared__ uint32_t end_runs[digit_count];
        __shared__ uint32_t next_starts[digit_count];
        __shared__ bool starts_leaf[digit_count];
        const uint32_t digit = threadIdx.x;
        part_ends[digit] = part.begin + part.len;
        end_runs[digit] = part.end_run;
        starts_leaf[digit] = false;
        __syncthreads();
        const auto fits = [&](uint32_t other) { return part_ends[other] - part.begin <= longest_leaf(); };
        const uint32_t end_digit = partition_point(digit, digit_count, fits);
        next_starts[digit] = greater(end_digit, digit + 1);
        __syncthreads();
        if (digit == 0)
            for (uint32_t start = 0; start < digit_count; start = next_starts[start])
                starts_leaf[start] = true;
        __syncthreads();
        if (!starts_leaf[digit] || end_digit == digit) return {};
        return {part.begin, part_ends[end_digit - 1] - part.begin, part.first_run, end_runs[end_digit - 1]};
    }
};

}  // namespace rocprim_shim::distribution
