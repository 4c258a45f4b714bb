// Computes: a stable sort of each leaf of the distribution sort, from its fragments to the output.
// Method: a bucket sort in shared memory, with about one bin for each key. The bins divide the leaf's range
//   of ranks evenly. Atomics count the keys of each bin, a scan lays the bins out, and each key puts a word
//   in its bin. `WindowSort` then orders the words.
//
//   If keys of equal rank cannot be told apart, a key's word is its rank, which decodes to the key. Otherwise
//   the word is an `IndexWord`, and the keys and values are then fetched by index.
//
//   The fallback is a least-significant-digit radix sort of the leaf's indices. A leaf takes it if a bin is
//   too long, if an `IndexWord` would drop bits that matter, or if all the ranks are equal.
// Shared memory: one array, which holds in turn the bins, the words, the keys and the values. In the radix
//   sort the array holds 16 bits for each key, and the counters of `DigitOrder`. The marks of `PieceReader`
//   are separate.
// Barriers: for each use of the array, one after it is filled and one after it is read; and those
//   of `PieceReader`.
#pragma once
#include "device/core/kernel.hpp"
#include "device/sort/distribution/digit_order.hpp"
#include "device/sort/distribution/index_word.hpp"
#include "device/sort/distribution/piece_reader.hpp"
#include "device/sort/distribution/tuning.hpp"
#include "device/sort/distribution/window_sort.hpp"

namespace rocprim_shim::distribution {

template <class Code>
struct SortLeaves {
    static constexpr unsigned threads = leaf_threads<Code>;
    static constexpr unsigned capacity = leaf_len<Code>;
    // The number of bins is the greatest power of two that gives each thread at most one window of bins.
    static constexpr unsigned bin_bits = constant_bit_length(capacity) - 1;
    static constexpr unsigned bin_count = 1 << bin_bits;
    using Indexed = IndexWord<Code, bin_bits>;
    using Order = DigitOrder<threads>;
    static_assert(capacity == threads * window_len && threads % warp_lanes == 0);

    struct Shared {
        union {
            WindowArray<uint32_t, bin_count> bins;
            WindowArray<Code, capacity> words;
            Code elements[capacity];
            struct {
                uint32_t counters[Order::counter_count];
                uint16_t halves[capacity];
            } radix;
        };
        FragmentMarks<threads, window_len> marks;
        uint32_t has_long_bin;
        uint32_t wanted_round;
    };

    static constexpr LaunchShape shape = {threads,
                                          sizeof(Code) == 4 ? tuning::distribution_leaf_resident_blocks_32
                                                            : tuning::distribution_leaf_resident_blocks_64,
                                          sizeof(Shared)};
    KeyOrder<Code> order;
    Column keys;
    // The values are absent, or are words of 4 or 8 bytes.
    Column values;
    // Whether keys of equal rank can be told apart after the sort, other than a float's two zeros.
    bool ties_differ;
    List<Piece> leaves;
    const Fragment* fragments;
    // The device's number of compute units, which sets how far ahead a block prefetches.
    uint32_t compute_units;

    using LeafItems = Items<window_len>;
    using Reader = PieceReader<threads, window_len>;
    using Ranks = Code[window_len];
    using Indices = uint32_t[window_len];

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(Shared) / vector_bytes);
        leaves.for_each([&](const Piece& leaf) { sort(leaf, *reinterpret_cast<Shared*>(memory)); });
    }

    __device__ void sort(const Piece& leaf, Shared& shared) const {
        const auto items = LeafItems::of(leaf.len);
        const Reader reader = {fragments, leaf, items, shared.marks};
        reader.find_fragments();
        Ranks ranks;
        reader.load(keys.input_as<Code>(), ranks);
        if (warp() == 0) {
            const Piece* later = leaves.ahead(tuning::distribution_prefetch_pieces_per_unit * compute_units);
            if (later) reader.prefetch_fragments(*later);
        }
        clear(shared);
        auto extent = Extent<Code>::empty();
        items.for_each([&](unsigned k) {
            ranks[k] = order.rank(ranks[k]);
            extent.add(ranks[k]);
        });
        // The barriers in `of_block` also separate the clearing of the bins from the counting.
        extent = extent.template of_block<threads>();
        const Spread<Code> spread = Spread<Code>::of(extent.least, extent.greatest);
        const Code zero = order.rank(0);
        const bool needs_indices = ties_differ || (order.is_float() && extent.clamp(zero) == zero);

        const bool suits_bins = !extent.is_one_rank() && (!needs_indices || Indexed::is_exact(spread));
        const bool has_words =
            suits_bins && sort_by_bins(leaf.len, items, spread, needs_indices, ranks, shared);
        if (has_words && !needs_indices) {
            Code* const output = keys.output_as<Code>() + leaf.begin + items.first;
            items.for_each([&](unsigned k) {
                output[k * warp_lanes] = order.decode(shared.words.item(items.first, k));
            });
            return;
        }
        Indices sources = {};
        if (has_words) {
            items.for_each([&](unsigned k) {
                sources[k] = uint32_t(shared.words.item(items.first, k) & Indexed::index_mask);
            });
        } else {
            radix_sort(reader, extent, sources, shared);
        }
        permute(reader, keys, ElementPart<Code>{0}, sources, shared);
        for_each_value_part<Code>(values, [&](auto part) { permute(reader, values, part, sources, shared); });
    }

    __device__ static bool has_bins() { return threadIdx.x * window_len < bin_count; }

    __device__ static void clear(Shared& shared) {
        if (has_bins()) shared.bins.write_window(threadIdx.x * window_len, {});
        if (threadIdx.x != 0) return;
        shared.has_long_bin = false;
        shared.wanted_round = 0;
    }

    // Leaves the sorted words in shared memory, and overwrites `ranks`. Returns false if some bin is
    // too long.
    __device__ static bool sort_by_bins(uint32_t len, const LeafItems& items, const Spread<Code>& spread,
                                        bool needs_indices, Ranks& ranks, Shared& shared) {
        // Until `take_position`, the high half of an entry is the offset of the key's bin, and the low half
        // is the key's number within the bin.
        Indices positions = {};
        items.for_each([&](unsigned k) {
            const uint32_t bin = shared.bins.offset(spread.top_bits(ranks[k], bin_bits));
            positions[k] = (bin << 16) + atomicAdd(&shared.bins.words[bin], 1u);
        });
        __syncthreads();
        scan_bins(shared);
        __syncthreads();
        const bool has_long_bin = shared.has_long_bin;
        if (needs_indices && has_long_bin) return false;

        Ranks& words = ranks;
        const auto take_position = [&](unsigned k) {
            const uint32_t start = shared.bins.words[positions[k] >> 16];
            positions[k] = start + uint16_t(positions[k]);
            return start;
        };
        if (needs_indices)
            items.for_each([&](unsigned k) {
                words[k] = Indexed::of(take_position(k), spread(ranks[k]), items.index(k));
            });
        else
            items.for_each(take_position);
        __syncthreads();
        items.for_each([&](unsigned k) { shared.words[positions[k]] = words[k]; });
        const auto padded_len = uint32_t(divide_up(len, window_len) * window_len);
        const uint32_t padding = len + threadIdx.x;
        if (padding < padded_len)
            shared.words[padding] = needs_indices ? Indexed::padding(padding) : all_ones<Code>;
        __syncthreads();

        const WindowSort<Code, capacity> windows = {shared.words, padded_len, shared.wanted_round};
        // A long bin of equal ranks is done in one round. Any other long bin would take too many rounds, so
        // only one round is tried.
        const uint32_t rounds = has_long_bin ? 1 : tuning::distribution_window_rounds;
        return windows.sort(rounds,
                            [&](uint32_t first) { return needs_indices ? Indexed::origin(first) : 0; });
    }

    // Replaces each bin's count by its start.
    __device__ static void scan_bins(Shared& shared) {
        const uint32_t first = threadIdx.x * window_len;
        uint32_t sum = 0;
        if (has_bins()) {
            uint32_t counts[window_len];
            shared.bins.read_window(first, counts);
#pragma unroll
            for (const uint32_t count : counts) sum += count;
        }
        uint32_t start = block_exclusive_sum<threads>(sum);
        if (!has_bins()) return;
        // Reading the counts again, instead of holding them across the scan, lowers register pressure.
        uint32_t bins[window_len];
        shared.bins.read_window(first, bins);
        uint32_t longest = 0;
#pragma unroll
        for (uint32_t& bin : bins) {
            const uint32_t count = bin;
            bin = start;
            start += count;
            longest = greater(longest, count);
        }
        shared.bins.write_window(first, bins);
        if (longest > Indexed::longest_bin) atomicOr(&shared.has_long_bin, 1u);
    }

    // Sets `sources[k]` to the index in the leaf of the key that belongs at this thread's item k. In each
    // pass, `halves` first holds each key's digit, and then the new sources.
    __device__ void radix_sort(const Reader& reader, const Extent<Code>& extent, Indices& sources,
                               Shared& shared) const {
        const LeafItems& items = reader.items;
        uint16_t* const halves = shared.radix.halves;
        const Order digit_order = {shared.radix.counters};
        items.for_each([&](unsigned k) { sources[k] = items.index(k); });
        const unsigned bits = bit_length(Code(extent.greatest - extent.least));
#pragma unroll 1
        for (unsigned shift = 0; shift < bits; shift += digit_bits) {
            Code loaded[window_len];
            reader.load(keys.input_as<Code>(), loaded);
            __syncthreads();
            digit_order.clear();
            items.for_each([&](unsigned k) {
                halves[items.index(k)] = uint8_t((order.rank(loaded[k]) - extent.least) >> shift);
            });
            __syncthreads();
            Indices tickets = {};
            items.for_each_in_step([&](unsigned k, bool exists) {
                tickets[k] = digit_order.count_in_order(halves[sources[k]], exists);
            });
            digit_order.scan([](uint32_t, uint32_t) {});
            items.for_each(
                [&](unsigned k) { halves[digit_order.position(tickets[k])] = uint16_t(sources[k]); });
            __syncthreads();
            items.for_each([&](unsigned k) { sources[k] = halves[items.index(k)]; });
        }
    }

    // Moves one word of each element to its sorted position in the output. A barrier lies between the block's
    // loads and its stores, so the input may be the output.
    template <class Part>
    __device__ static void permute(const Reader& reader, const Column& column, Part part,
                                   const Indices& sources, Shared& shared) {
        using W = typename Part::Word;
        const LeafItems& items = reader.items;
        W loaded[window_len];
        reader.template load<Part::stride>(part.input(column), loaded);
        W* const staged = reinterpret_cast<W*>(shared.elements);
        __syncthreads();
        items.for_each([&](unsigned k) { staged[items.index(k)] = loaded[k]; });
        __syncthreads();
        W* const output = part.output(column, reader.piece.begin + items.first);
        items.for_each([&](unsigned k) { output[k * warp_lanes * Part::stride] = staged[sources[k]]; });
    }
};

}  // namespace rocprim_shim::distribution
