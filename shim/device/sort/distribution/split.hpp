// Computes: one level of the distribution sort. Each bucket's keys and values move to the other buffer, in
//   order of their digits. Keys that tie keep their order, wherever that can be seen.
// Method: a block orders a tile by digit in shared memory, and writes each digit's run to the place that the
//   counts give. Without values, the only ties that can be seen are a float's two zeros. So a warp that has
//   no -0 need not be stable.
//
//   The runs of neighbouring tiles share sectors of memory, and are written quickly only if that happens at
//   about the same time. So a block takes few tiles, and has no time to drift away from its neighbours.
// Shared memory: the tile; the counters of `DigitOrder`; for each digit, the distance from its run in the
//   tile to its place; and at the first level, the cells.
// Barriers: after the counters are cleared, those of `DigitOrder`, and after the keys are in shared memory.
//   Values take one more before they replace the keys there, and one after.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/distribution/digit_order.hpp"
#include "device/sort/distribution/items.hpp"
#include "device/sort/distribution/work.hpp"

namespace rocprim_shim::distribution {

template <class Code, bool IsSampled>
struct SplitTiles {
    static constexpr unsigned threads = tuning::distribution_split_threads;
    static constexpr unsigned item_count = split_items<Code>;
    static_assert(threads >= digit_count && threads % warp_lanes == 0);
    using Order = DigitOrder<threads>;
    struct Shared {
        Code tile[tile_len<Code>];
        uint32_t counters[Order::counter_count];
        uint32_t shifts[digit_count];
    };

    static constexpr LaunchShape shape = {threads, tuning::distribution_split_resident_blocks,
                                          sizeof(Shared)};
    // With the cells, and a word for each warp of a block scan.
    static constexpr size_t shared_bytes =
        sizeof(Shared) + cell_count * sizeof(Cell) + threads / warp_lanes * sizeof(uint32_t);
    Pass<Code> pass;
    // None, or words of 4 or 8 bytes.
    Column values;
    // Whether any keys that tie can be told apart afterwards, and not just the zeros.
    bool ties_differ;

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(Shared) / vector_bytes);
        // It is read without waiting to learn whether it exists. The list has room for it.
        Range tile = pass.level.tiles[blockIdx.x];
        const uint32_t tiles = pass.level.size->tiles;
        for (uint32_t index = blockIdx.x; index < tiles; index += gridDim.x) {
            if (index != blockIdx.x) {
                tile = pass.level.tiles[index];
                __syncthreads();
            }
            if (tile.len != 0) split(tile, index, tiles, *reinterpret_cast<Shared*>(memory));
        }
    }

    __device__ void split(const Range& tile, uint32_t index, uint32_t tiles, Shared& shared) const {
        const auto items = Items<item_count>::of(tile.len);

        Code keys[item_count];
        items.load(tile.template elements<Code>(pass.keys), keys);
        // In thread d, the position in the other buffer of the tile's first key with the digit d.
        uint32_t place = 0;
        if (threadIdx.x < digit_count)
            place = pass.counts.before(index, tiles, threadIdx.x) +
                    pass.counts.bucket_offsets[tile.bucket * digit_count + threadIdx.x];
        const Range later_tile =
            pass.level.tiles[lesser(index + tuning::distribution_split_prefetch, tiles - 1)];
        const DigitOfRank<Code, IsSampled> digit_of = {pass.level.buckets[tile.bucket].spread,
                                                       share_cells<IsSampled, threads>(pass.cells)};
        const auto digit_of_key = [&](Code key) { return digit_of(pass.order.rank(key)); };
        // With values the memory is busy enough, and prefetching only crowds out the sectors that are half
        // written.
        if (values.size == 0) later_tile.prefetch(pass.keys);
        const Order order = {shared.counters};
        order.clear();
        __syncthreads();

        uint32_t positions[item_count] = {};
        items.for_each([&](unsigned k) { positions[k] = digit_of_key(keys[k]); });
        if (warp_needs_ballots(keys, positions[0]))
            items.for_each_in_step(
                [&](unsigned k, bool exists) { positions[k] = order.count_in_order(positions[k], exists); });
        else
            items.for_each([&](unsigned k) { positions[k] = order.count_in_any_order(positions[k]); });
        order.scan([&](uint32_t digit, uint32_t start) { shared.shifts[digit] = place - start; });
        items.for_each([&](unsigned k) {
            positions[k] = order.position(positions[k]);
            shared.tile[positions[k]] = keys[k];
        });
        __syncthreads();

        uint32_t destinations[item_count] = {};
        Code* const output_keys = elements_in<Code>(pass.keys, buffer_after(tile.buffer));
        items.for_each([&](unsigned k) {
            const Code key = shared.tile[items.index(k)];
            destinations[k] = items.index(k) + shared.shifts[digit_of_key(key)];
            output_keys[destinations[k]] = key;
        });

        for_each_value_part<Code>(values, [&](auto part) {
            using Part = decltype(part);
            using W = typename Part::Word;
            W loaded[item_count];
            items.template load<Part::stride>(part.of(values, tile.buffer, tile.begin), loaded);
            W* const staged = reinterpret_cast<W*>(shared.tile);
            __syncthreads();
            items.for_each([&](unsigned k) { staged[positions[k]] = loaded[k]; });
            __syncthreads();
            W* const output = part.of(values, buffer_after(tile.buffer), 0);
            items.for_each(
                [&](unsigned k) { output[size_t(destinations[k]) * Part::stride] = staged[items.index(k)]; });
        });
    }

    // Ballots are also the quicker if many lanes have one digit, since atomics on one counter take turns.
    __device__ bool warp_needs_ballots(const Code (&keys)[item_count], uint32_t first_digit) const {
        if (ties_differ) return true;
        if (pass.order.is_float()) {
            bool has_negative_zero = false;
#pragma unroll
            for (const Code key : keys) has_negative_zero |= key == pass.order.sign_bit;
            if (vendor::ballot(has_negative_zero) != 0) return true;
        }
        const unsigned same_digits = __popc(vendor::ballot(first_digit == shuffle(first_digit, 0)));
        return same_digits > tuning::distribution_lanes_for_atomics;
    }
};

}  // namespace rocprim_shim::distribution
