// Computes: a stable sort of each leaf of the distribution sort, from its fragments to the output.
// Method: a bucket sort in shared memory, with about one bin for each key. The bins divide the leaf's range
//   of ranks evenly. Atomics count the keys of each bin, a scan lays the bins out, and each key puts a word
//   in its bin. `WindowSort` then orders the words.
//
//   If keys of equal rank cannot be told apart, a key's word is its rank, which decodes to the key. Otherwise
//   the word also has the key's index (index_word.hpp), by which the value is fetched. The key is fetched by
//   that index too, unless the word has room for the key's whole offset from the leaf's least rank, and the
//   leaf can have no -0.
//
//   The fallback is a least-significant-digit radix sort of the leaf's indices. A leaf takes it if a bin is
//   too long, if an `IndexWord` would drop bits that matter, or if all the ranks are equal.
// Shared memory: one array, which holds in turn the bins, the words, the keys and the values. In the radix
//   sort the array holds 16 bits for each key, and the `DigitCounts`. The marks of `PieceReader`
//   are separate.
// Barriers: for each use of the array, one after it is filled and one after it is read; and those
//   of `PieceReader`.
#pragma once
#include "device/core/kernel.hpp"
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
    using Indexed = IndexWord<Code, bin_bits, constant_bit_length(capacity - 1)>;

    static_assert(capacity == threads * window_len && threads % warp_lanes == 0);

    struct Shared {
        union {
            WindowArray<uint32_t, bin_count> bins;
            WindowArray<Code, capacity> words;
            Code elements[capacity];
            struct {
                DigitCounts<threads> counts;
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
    // Whether only the values need to reach the output.
    bool discards_keys;
    List<Piece> leaves;
    const Fragment* fragments;
    uint32_t prefetch_distance;

    using LeafItems = WarpItems<window_len>;
    using Reader = PieceReader<threads, window_len>;
    using Ranks = Code[window_len];
    using Indices = uint32_t[window_len];

    // What the leaf sorts for each key.
    enum class WordKind { Rank, OffsetAndIndex, Index };

    // For each of this thread's items, the index in the leaf of the key that belongs there. Two indices share
    // a register.
    struct Sources {
        uint32_t pairs[window_len / 2] = {};

        __device__ uint32_t operator[](unsigned k) const { return uint16_t(pairs[k / 2] >> k % 2 * 16); }
        // The items must be set in order.
        __device__ void set(unsigned k, uint32_t index) {
            pairs[k / 2] = k % 2 ? pairs[k / 2] + (index << 16) : index;
        }
    };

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
        reader.prefetch_ahead(leaves, prefetch_distance);
        clear(shared);
        auto extent = Extent<Code>::empty();
        items.for_each([&](unsigned k) {
            ranks[k] = order.rank(ranks[k]);
            extent.add(ranks[k]);
        });
        // The barrier here also separates the clearing of the bins from the counting.
        extent = joined_across_block<threads>(extent);
        const Code zero = order.rank(0);
        const bool may_have_zeros = order.is_float() && extent.clamp(zero) == zero;
        const WordKind word = word_for(extent, ties_differ || may_have_zeros);
        const bool has_words =
            !extent.is_one_rank() && sort_words(leaf.len, items, extent, word, ranks, shared);

        Code* const output = keys.output_as<Code>() + leaf.begin + items.first;
        if (has_words && word == WordKind::Rank) {
            items.for_each([&](unsigned k) {
                output[k * warp_lanes] = order.decode(shared.words.item(items.first, k));
            });
            return;
        }
        const bool decodes_keys =
            has_words && word == WordKind::OffsetAndIndex && !may_have_zeros && !discards_keys;
        Sources sources;
        if (has_words)
            items.for_all([&](unsigned k) {
                sources.set(k, uint32_t(shared.words.item(items.first, k) & Indexed::index_mask));
            });
        else
            radix_sort(reader, extent, sources, shared);
        if (!decodes_keys && !discards_keys)
            permute(reader, keys, ElementPart<Code>{0}, sources, shared, [] {});
        for_each_value_part<Code>(values, [&](auto part) {
            permute(reader, values, part, sources, shared, [&] {
                if (!decodes_keys || part.word != 0) return;
                items.for_each([&](unsigned k) {
                    const Code offset = shared.words.item(items.first, k) >> Indexed::index_bits;
                    output[k * warp_lanes] = order.decode(extent.least + offset);
                });
            });
        });
    }

    __device__ WordKind word_for(const Extent<Code>& extent, bool needs_indices) const {
        if (!needs_indices) return WordKind::Rank;
        const bool are_offsets_short = Indexed::fits_beside_index(extent.greatest - extent.least);
        return are_offsets_short && order.has_all_bits() ? WordKind::OffsetAndIndex : WordKind::Index;
    }

    __device__ static bool has_bins() { return threadIdx.x * window_len < bin_count; }

    __device__ static void clear(Shared& shared) {
        const uint32_t zeros[window_len] = {};
        if (has_bins()) shared.bins.write_window(threadIdx.x * window_len, zeros);
        if (threadIdx.x != 0) return;
        shared.has_long_bin = false;
        shared.wanted_round = 0;
    }

    // Leaves the sorted words in shared memory, and overwrites `ranks`. Returns false if the leaf needs the
    // radix sort.
    __device__ static bool sort_words(uint32_t len, const LeafItems& items, Extent<Code> extent,
                                      WordKind word, Ranks& ranks, Shared& shared) {
        if (word == WordKind::OffsetAndIndex) {
            items.for_all(
                [&](unsigned k) { ranks[k] = Indexed::exact(ranks[k] - extent.least, items.index(k)); });
            extent = {0, Indexed::exact(extent.greatest - extent.least, len - 1)};
        }
        const Spread<Code> spread = Spread<Code>::of(extent.least, extent.greatest);
        if (word == WordKind::Index && !Indexed::is_exact(spread)) return false;
        return sort_by_bins(len, items, spread, word, ranks, shared);
    }

    // Returns false if some bin is too long.
    __device__ static bool sort_by_bins(uint32_t len, const LeafItems& items, const Spread<Code>& spread,
                                        WordKind word, Ranks& ranks, Shared& shared) {
        const bool wraps = word == WordKind::Index;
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
        if (word != WordKind::Rank && has_long_bin) return false;

        Ranks& words = ranks;
        const auto take_position = [&](unsigned k) {
            const uint32_t start = shared.bins.words[positions[k] >> 16];
            positions[k] = start + uint16_t(positions[k]);
            return start;
        };
        if (wraps)
            items.for_each([&](unsigned k) {
                words[k] = Indexed::of(take_position(k), spread(ranks[k]), items.index(k));
            });
        else
            items.for_each(take_position);
        __syncthreads();
        items.for_each([&](unsigned k) { shared.words[positions[k]] = words[k]; });
        const auto padded_len = uint32_t(divide_up(len, window_len) * window_len);
        const uint32_t padding = len + threadIdx.x;
        if (padding < padded_len) shared.words[padding] = wraps ? Indexed::padding(padding) : all_ones<Code>;
        __syncthreads();

        const WindowSort<Code, capacity> windows = {shared.words, padded_len, shared.wanted_round};
        // A long bin of equal ranks is done in one round. Any other long bin would take too many rounds, so
        // only one round is tried.
        const uint32_t rounds = has_long_bin ? 1 : tuning::distribution_window_rounds;
        return windows.sort(rounds, wraps, Indexed::origin(threadIdx.x * window_len));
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

    // Finds the sources. In each pass, `halves` first holds each key's digit, and then the new sources.
    __device__ void radix_sort(const Reader& reader, const Extent<Code>& extent, Sources& sources,
                               Shared& shared) const {
        const LeafItems& items = reader.items;
        uint16_t* const halves = shared.radix.halves;
        const StableDigitOrder<threads> digit_order = {shared.radix.counts};
        items.for_all([&](unsigned k) { sources.set(k, items.index(k)); });
        const unsigned bits = bit_length(Code(extent.greatest - extent.least));
#pragma unroll 1
        for (unsigned shift = 0; shift < bits; shift += digit_bits) {
            Code loaded[window_len];
            reader.load(keys.input_as<Code>(), loaded);
            __syncthreads();
            shared.radix.counts.clear();
            items.for_all([&](unsigned k) {
                halves[items.index(k)] = uint8_t((order.rank(loaded[k]) - extent.least) >> shift);
            });
            __syncthreads();
            Indices tickets = {};
            items.for_each([&](unsigned k) { tickets[k] = halves[sources[k]]; });
            digit_order.count_by_ballots(items, tickets);
            digit_order.scan([](uint32_t, uint32_t) {});
            items.for_each(
                [&](unsigned k) { halves[digit_order.position(tickets[k])] = uint16_t(sources[k]); });
            __syncthreads();
            items.for_each([&](unsigned k) { sources.set(k, halves[items.index(k)]); });
        }
    }

    // Moves one word of each element to its sorted position in the output. A barrier lies between the block's
    // loads and its stores, so the input may be the output. `meanwhile` is called while the loads are on
    // their way, and before the words are overwritten.
    template <class Part, class Meanwhile>
    __device__ static void permute(const Reader& reader, const Column& column, Part part,
                                   const Sources& sources, Shared& shared, Meanwhile meanwhile) {
        using W = typename Part::Word;
        const LeafItems& items = reader.items;
        W loaded[window_len];
        reader.template load<Part::stride>(part.input(column), loaded);
        meanwhile();
        W* const staged = reinterpret_cast<W*>(shared.elements);
        __syncthreads();
        items.for_all([&](unsigned k) { staged[items.index(k)] = loaded[k]; });
        __syncthreads();
        W* const output = part.output(column, reader.piece.begin + items.first);
        items.for_each([&](unsigned k) { output[k * warp_lanes * Part::stride] = staged[sources[k]]; });
    }
};

}  // namespace rocprim_shim::distribution
