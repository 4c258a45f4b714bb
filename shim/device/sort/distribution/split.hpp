// Computes: the split of one level of the distribution sort. Each tile's keys and values move to the other
//   buffer, in order of their digits. The tile's row records where each digit starts. Equal keys keep their
//   order wherever the result could show a difference. At the first level, the input may be the output.
// Method: a block orders a tile by digit in shared memory. Without values or a bit range, the only equal keys
//   that can be told apart are a float's two zeros. So a warp that has no -0 need not be stable.
// Shared memory: the tile; the counters of `DigitOrder`; each wave's extent; the marks of `PieceReader`; and
//   at the first level, the cells.
// Barriers: one after the counters are cleared, those of `PieceReader` and `DigitOrder`, and one after the
//   keys are in shared memory. Values take one more before they replace the keys there, and one after.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/distribution/digit_order.hpp"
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
    using Order = DigitOrder<threads>;
    using Reader = PieceReader<threads, item_count>;
    struct Shared {
        Code tile[tile_len<Code>];
        uint32_t counters[Order::counter_count];
        Extent<Code> extents[warps];
        FragmentMarks<threads, item_count> marks;
        Cell cells[IsFirst ? cell_count : 1];
    };

    static constexpr LaunchShape shape = {threads, tuning::distribution_split_resident_blocks,
                                          sizeof(Shared)};
    // All the shared memory: `Shared`, and a word for each warp in the block scan.
    static constexpr size_t shared_bytes = sizeof(Shared) + warps * sizeof(uint32_t);
    KeyOrder<Code> order;
    Column keys;
    // The values are absent, or are words of 4 or 8 bytes.
    Column values;
    // Whether keys of equal rank can be told apart after the sort, other than a float's two zeros.
    bool ties_differ;
    // The number of elements in each column.
    uint32_t len;
    // The device's number of compute units, which sets how far ahead a block prefetches.
    uint32_t compute_units;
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
        const auto items = Items<item_count>::of(piece.len);
        const Reader reader = {fragments, piece, items, shared.marks};
        const Order digit_order = {shared.counters};
        digit_order.clear();
        // After the first level every tile has fragments, so the barriers in `find_fragments` also separate
        // the clearing from the counting.
        reader.find_fragments();
        Code tile_keys[item_count];
        reader.load(keys.input_as<Code>(), tile_keys);
        if constexpr (IsFirst) {
            prefetch_after(piece.begin);
        } else if (warp() == 0) {
            const Tile<Code>* later =
                tiles.ahead(tuning::distribution_prefetch_pieces_per_unit * compute_units);
            if (later) reader.prefetch_fragments(later->piece);
        }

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
        if (warp_needs_ballots(tile_keys, positions[0]))
            items.for_each_in_step([&](unsigned k, bool exists) {
                positions[k] = digit_order.count_in_order(positions[k], exists);
            });
        else
            items.for_each([&](unsigned k) { positions[k] = digit_order.count_in_any_order(positions[k]); });

        const bool has_row = tile.row != Tile<Code>::no_row;
        digit_order.scan([&](uint32_t digit, uint32_t start) {
            if (has_row) rows[tile.row].starts[digit] = uint16_t(start);
        });
        items.for_each([&](unsigned k) {
            positions[k] = digit_order.position(positions[k]);
            shared.tile[positions[k]] = tile_keys[k];
        });
        if (has_row && wave() == 0) finish_row(rows[tile.row], piece.len, shared);
        __syncthreads();
        Code* const output_keys = keys.output_as<Code>() + piece.begin + items.first;
        items.for_each([&](unsigned k) { output_keys[k * warp_lanes] = shared.tile[items.index(k)]; });

        for_each_value_part<Code>(values, [&](auto part) {
            using Part = decltype(part);
            using W = typename Part::Word;
            W loaded[item_count];
            reader.template load<Part::stride>(part.input(values), loaded);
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
            static_assert(cell_count % threads == 0);
#pragma unroll
            for (unsigned first = 0; first < cell_count; first += threads)
                shared.cells[first + threadIdx.x] = sample->cells[first + threadIdx.x];
            __syncthreads();
            if (digits.uniform_digits != 0)
                use([&](Code rank) { return digits.of_uniform(rank); });
            else
                use([&](Code rank) { return digits.by_cells(shared.cells, rank); });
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

    // Prefetches the keys of a tile that a later block will probably take.
    __device__ void prefetch_after(uint32_t begin) const {
        constexpr unsigned line_len = cache_line_bytes / sizeof(Code);
        const uint32_t offset = threadIdx.x * line_len;
        const uint32_t position = begin + compute_units * tile_len<Code> + offset;
        if (offset < tile_len<Code> && position < len) vendor::prefetch(keys.input_as<Code>() + position);
    }

    // Whether the warp counts its digits by ballots, which is stable. Ballots are also quicker than atomics
    // if many lanes have the same digit, since atomics on one counter are serialised.
    __device__ bool warp_needs_ballots(const Code (&keys)[item_count], uint32_t first_digit) const {
        if (ties_differ) return true;
        if (order.is_float()) {
            bool has_negative_zero = false;
#pragma unroll
            for (const Code key : keys) has_negative_zero |= key == order.sign_bit;
            if (vendor::ballot(has_negative_zero) != 0) return true;
        }
        const unsigned same_digits = __popc(vendor::ballot(first_digit == shuffle(first_digit, 0)));
        return same_digits > tuning::distribution_lanes_for_atomics;
    }
};

}  // namespace rocprim_shim::distribution
