// Computes: the split of one level of the distribution sort. Each tile's keys and values move to the other
//   buffer, in order of their digits. The tile's row records where each digit starts. Equal keys keep their
//   order wherever the result could show a difference. At the first level, the input may be the output.
// Method: a block orders a tile by digit in shared memory. Without values or a bit range, the only equal keys
//   that can be told apart are a float's two zeros. So a tile that has no -0 need not be stable.
// Shared memory: the tile; the `DigitCounts`; each wave's extent; whether each warp has -0; the marks of
//   `PieceReader`; and at the first level, the `DigitTable`.
// Barriers: one after the counters are cleared, those of `PieceReader` and of the digit order, one to tell
//   whether a float tile has -0, and one after the keys are in shared memory. Values take one more before
//   they replace the keys there, and one after.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/distribution/piece_reader.hpp"
#include "device/sort/distribution/tuning.hpp"

namespace rocprim_shim::distribution {

// `IsFirst` is for the first level, which takes its digits from the sample and has no fragments to gather.
template <class Code, bool IsFirst>
struct SplitTiles {
    static constexpr unsigned threads = tuning::distribution_split_threads;
    static constexpr unsigned warps = threads / warp_lanes;
    static constexpr unsigned item_count = split_items<Code>;
    static_assert(threads >= digit_count && threads % warp_lanes == 0);

    using Reader = PieceReader<threads, item_count>;
    struct Shared {
        Code tile[tile_len<Code>];
        DigitCounts<threads> counts;
        Extent<Code> extents[warps];
        uint32_t negative_zeros[warps];
        FragmentMarks<threads, item_count> marks;
        Conditional<IsFirst, DigitTable<Code>, char> table;
    };

    static constexpr LaunchShape shape = {threads, tuning::distribution_split_resident_blocks,
                                          sizeof(Shared)};
    // All the shared memory: `Shared`, the words of two block scans, and the state of the loop over the
    // tiles.
    static constexpr size_t shared_bytes = sizeof(Shared) + 2 * warps * sizeof(uint32_t) + vector_bytes;
    KeyOrder<Code> order;
    Column keys;
    // The values are absent, or are words of 4 or 8 bytes. At the first level, a null input stands for the
    // keys' indices.
    Column values;
    // Whether keys of equal rank can be told apart after the sort, other than a float's two zeros.
    bool ties_differ;
    uint32_t prefetch_distance;
    List<Tile<Code>> tiles;
    const Fragment* fragments;
    const Sample<Code>* sample;
    TileRow<Code>* rows;

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(Shared) / vector_bytes);
        tiles.for_each([&](const Tile<Code>& tile) { split(tile, *reinterpret_cast<Shared*>(memory)); });
    }

    __device__ void split(const Tile<Code>& tile, Shared& shared) const {
        const Piece piece = IsFirst ? Piece::contiguous(tile.piece.begin, tile.piece.len) : tile.piece;
        const auto items = WarpItems<item_count>::of(piece.len);
        const Reader reader = {fragments, piece, items, shared.marks};
        shared.counts.clear();
        // After the first level every tile has fragments, so the barriers in `find_fragments` also separate
        // the clearing from the counting.
        reader.find_fragments();
        Code tile_keys[item_count];
        reader.load(keys.input_as<Code>(), tile_keys);
        reader.prefetch_ahead(tiles, prefetch_distance);

        // Each entry is first the item's digit, then its ticket, and at last its position in the tile.
        uint32_t positions[item_count] = {};
        auto extent = Extent<Code>::empty();
        with_digit_function(tile, shared, [&](auto digit_of) {
            items.for_each([&](unsigned k) {
                const Code rank = order.rank(tile_keys[k]);
                extent.add(rank);
                positions[k] = digit_of(rank);
            });
        });
        extent = extent.of_wave();
        if (wave_lane() == 0) shared.extents[wave()] = extent;
        const bool has_row = tile.row != Tile<Code>::no_row;
        const auto order_by = [&](auto digit_order) {
            digit_order.count(items, positions);
            digit_order.scan([&](uint32_t digit, uint32_t start) {
                if (has_row) rows[tile.row].starts[digit] = uint16_t(start);
            });
            items.for_each([&](unsigned k) {
                positions[k] = digit_order.position(positions[k]);
                shared.tile[positions[k]] = tile_keys[k];
            });
        };
        if (must_be_stable(tile_keys, shared))
            order_by(StableDigitOrder<threads>{shared.counts});
        else
            order_by(UnstableDigitOrder<threads>{shared.counts});
        if (has_row && wave() == 0) finish_row(rows[tile.row], piece.len, shared);
        const auto write_keys = [&] {
            __syncthreads();
            Code* const output = keys.output_as<Code>() + piece.begin + items.first;
            items.for_each([&](unsigned k) { output[k * warp_lanes] = shared.tile[items.index(k)]; });
        };
        if (values.size == 0) return write_keys();

        for_each_value_part<Code>(values, [&](auto part) {
            using Part = decltype(part);
            using W = typename Part::Word;
            W loaded[item_count] = {};
            if constexpr (IsFirst)
                load_values(items, values, piece.begin, part, loaded);
            else
                reader.template load<Part::stride>(part.input(values), loaded);
            // The keys are written while the first values are on their way.
            if (part.word == 0) write_keys();
            W* const staged = reinterpret_cast<W*>(shared.tile);
            __syncthreads();
            items.for_each([&](unsigned k) { staged[positions[k]] = loaded[k]; });
            __syncthreads();
            W* const output = part.output(values, piece.begin + items.first);
            items.for_each(
                [&](unsigned k) { output[k * warp_lanes * Part::stride] = staged[items.index(k)]; });
        });
    }

    // Calls `use` with a function from a rank to its digit. At the first level, a barrier comes before
    // the call.
    template <class Use>
    __device__ void with_digit_function(const Tile<Code>& tile, Shared& shared, Use use) const {
        if constexpr (IsFirst) {
            const FirstDigits<Code> digits = sample->digits;
            shared.table.template copy<threads>(sample->table);
            __syncthreads();
            digits.with_function(shared.table, use);
        } else {
            use([&](Code rank) { return range_digit(tile.spread, rank); });
        }
    }

    // Writes the tile's extent and length to its row. Every lane of the wave must call it.
    __device__ static void finish_row(TileRow<Code>& row, uint32_t tile_len, const Shared& shared) {
        const Extent<Code> extent = shared.extents[wave_lane() % (threads / wave_lanes)].of_wave();
        if (threadIdx.x != 0) return;
        row.extent = extent;
        row.starts[digit_count] = uint16_t(tile_len);
    }

    // Whether the order of equal keys could show in the result. Every thread of the block must call it.
    __device__ bool must_be_stable(const Code (&keys)[item_count], Shared& shared) const {
        if (ties_differ || !order.is_float()) return ties_differ;
        bool has_negative_zero = false;
#pragma unroll
        for (const Code key : keys) has_negative_zero |= key == order.sign_bit;
        const uint32_t lanes = vendor::ballot(has_negative_zero);
        if (lane() == 0) shared.negative_zeros[warp()] = lanes;
        __syncthreads();
        return vendor::ballot(shared.negative_zeros[lane() % warps] != 0) != 0;
    }
};

}  // namespace rocprim_shim::distribution
