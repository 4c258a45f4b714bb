// Computes: the first k keys of each segment's sorted order, with their indices, written in the order of the
//   input; or only the k-th key. Many blocks share a segment, and each takes one slice. k may be of any size.
// Method: a radix select, from the highest digit down. Each launch of `CountDigits` makes a histogram of one
//   digit, over the ranks whose higher digits match those of the k-th key. The next launch starts by finding
//   that digit of the k-th key from the histogram. Once the whole rank of the k-th key is known, `CountKept`
//   counts in each slice the keys below that rank, and the keys that tie with it. `WriteKept` then compacts
//   the lesser keys, and as many of the earliest ties as bring the total to k.
// Shared memory: a private histogram in `CountDigits`, the digit that was found, and the memory of the
//   block operations.
// Barriers: one after the digit is found, one after the histogram is cleared, and one after it is filled.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/histogram_search.hpp"
#include "device/core/kernel.hpp"
#include "device/top/results.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

// What is known of a segment's k-th key.
struct KthKey {
    // The digits of the key's rank that have been found so far, with zeros below them.
    uint64_t rank;
    // The number of keys that sort before every key with these leading digits.
    uint64_t before;
};

// How many keys have a rank below the k-th key's, and how many have the same rank.
struct KeptCounts {
    uint64_t lesser;
    uint64_t ties;

    __device__ KeptCounts operator+(KeptCounts other) const {
        return {lesser + other.lesser, ties + other.ties};
    }
};

// Block b of each kernel takes slice `b % slices` of segment `b / slices`.
template <class Code>
struct RadixSelect {
    static constexpr unsigned digit_bits = tuning::radix_select_digit_bits;
    static constexpr unsigned digits = 1 << digit_bits;
    static constexpr unsigned items = tuning::radix_select_items;
    static constexpr unsigned tile = items * block_threads;

    TopInput<Code> input;
    size_t k;
    uint32_t slices;
    // The length of a slice, which is below 2^32.
    size_t slice_len;
    // For each segment and each pass, the count of each digit. The host zeroes these counts.
    AtomicU64* histograms;
    // For each segment, what is known of the k-th key after each pass.
    KthKey* kth_keys;
    // The counts of each block's slice.
    KeptCounts* kept_counts;

    SHIM_FN unsigned key_bits() const { return unsigned(8 * input.keys.size); }
    SHIM_FN unsigned passes() const { return (key_bits() + digit_bits - 1) / digit_bits; }
    // How many low bits of the rank are still undecided before this pass.
    __device__ unsigned open_bits(unsigned pass) const {
        return key_bits() - lesser(pass * digit_bits, key_bits());
    }

    __device__ size_t segment() const { return blockIdx.x / slices; }
    __device__ uint32_t slice() const { return blockIdx.x % slices; }
    __device__ size_t slice_begin() const { return slice() * slice_len; }
    // A short segment does not reach its last slices, whose blocks do nothing.
    __device__ bool slice_is_empty() const { return slice_begin() >= input.segments.length(segment()); }
    __device__ uint32_t keys_in_slice() const {
        return uint32_t(lesser(input.segments.length(segment()) - slice_begin(), slice_len));
    }
    __device__ size_t state_index(unsigned pass) const { return segment() * passes() + pass; }

    // Loads the ranks of this thread's keys at `index_of(k)` in the slice. An index past the end of the slice
    // reads the slice's last key.
    template <class IndexOf>
    __device__ void load_ranks(IndexOf index_of, Code (&ranks)[items]) const {
        const uint32_t last = keys_in_slice() - 1;
        with_key_word<Code>(input.keys.size, [&](auto word) {
            const auto* keys = static_cast<const decltype(word)*>(input.keys.data) +
                               input.segments.begin(segment()) + slice_begin();
#pragma unroll
            for (unsigned k = 0; k < items; ++k) ranks[k] = keys[lesser(index_of(k), last)];
        });
#pragma unroll
        for (Code& rank : ranks) rank = input.order.rank(rank);
    }

    // Calls `function(rank)` for this thread's share of the slice.
    template <class Function>
    __device__ void for_each_rank(Function function) const {
        const uint32_t len = keys_in_slice();
        for (uint32_t begin = 0; begin < len; begin += tile) {
            Code ranks[items];
            load_ranks([&](unsigned k) { return begin + striped(k); }, ranks);
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (begin + striped(k) < len) function(ranks[k]);
        }
    }

    // Returns what is known of the k-th key after `pass`, from the histogram of that pass. Every block of the
    // segment computes this for itself, and the first block records it for later launches. Every thread of
    // the block must call it.
    __device__ KthKey finish_pass(unsigned pass) const {
        __shared__ FoundBin<uint64_t> published;
        const KthKey known = pass == 0 ? KthKey{0, 0} : kth_keys[state_index(pass - 1)];
        const AtomicU64* const histogram = histograms + state_index(pass) * digits;
        const auto scanned = ScannedHistogram<block_threads, digits, uint64_t>::of(
            [&](unsigned digit) { return histogram[digit]; }, known.before);
        const FoundBin<uint64_t> digit =
            scanned.find(published, [&](const FoundBin<uint64_t>& bin) { return bin.holds(k - 1); });

        const KthKey found = {known.rank | (uint64_t(digit.index) << open_bits(pass + 1)), digit.before};
        if (slice() == 0 && threadIdx.x == 0) kth_keys[state_index(pass)] = found;
        return found;
    }
};

template <class Code>
struct CountDigits {
    static constexpr LaunchShape shape = {};
    RadixSelect<Code> select;
    unsigned pass;

    __device__ void operator()() const {
        constexpr unsigned digits = RadixSelect<Code>::digits;
        __shared__ uint32_t counts[digits];
        if (select.slice_is_empty()) return;
        const Code lowest = pass == 0 ? 0 : Code(select.finish_pass(pass - 1).rank);
        const auto span = Code(low_bits(select.open_bits(pass)));
        const unsigned shift = select.open_bits(pass + 1);
        for (unsigned digit = threadIdx.x; digit < digits; digit += block_threads) counts[digit] = 0;
        __syncthreads();
        select.for_each_rank([&](Code rank) {
            const Code offset = rank - lowest;
            if (offset <= span) atomicAdd(&counts[offset >> shift], 1u);
        });
        __syncthreads();
        AtomicU64* const histogram = select.histograms + select.state_index(pass) * digits;
        for (unsigned digit = threadIdx.x; digit < digits; digit += block_threads)
            if (counts[digit] != 0) atomicAdd(&histogram[digit], AtomicU64(counts[digit]));
    }
};

template <class Code>
struct CountKept {
    static constexpr LaunchShape shape = {};
    RadixSelect<Code> select;

    __device__ void operator()() const {
        if (select.slice_is_empty()) return;
        const auto kth_rank = Code(select.finish_pass(select.passes() - 1).rank);
        uint32_t lesser_keys = 0;
        uint32_t ties = 0;
        select.for_each_rank([&](Code rank) {
            lesser_keys += rank < kth_rank;
            ties += rank == kth_rank;
        });
        const KeptCounts counts = block_reduce(KeptCounts{lesser_keys, ties}, Add{});
        if (threadIdx.x == 0) select.kept_counts[blockIdx.x] = counts;
    }
};

template <class Code>
struct WriteKept {
    static constexpr LaunchShape shape = {};
    RadixSelect<Code> select;
    // `output.first` is 0, or `k - 1` for the k-th key alone.
    TopOutput output;

    static constexpr unsigned items = RadixSelect<Code>::items;
    // A tile's count of lesser keys and its count of ties share one word, so that one scan sums both.
    static constexpr unsigned ties_shift = 16;
    static_assert(RadixSelect<Code>::tile < 1 << ties_shift);

    __device__ void operator()() const {
        if (select.slice_is_empty()) return;
        const KthKey kth = select.kth_keys[select.state_index(select.passes() - 1)];
        const uint64_t kept_ties = select.k - kth.before;
        KeptCounts share = {};
        for (uint32_t earlier = threadIdx.x; earlier < select.slice(); earlier += block_threads)
            share = share + select.kept_counts[blockIdx.x - 1 - earlier];
        KeptCounts so_far = block_reduce(share, Add{});

        const bool has_last_tie =
            so_far.ties < kept_ties && kept_ties <= so_far.ties + select.kept_counts[blockIdx.x].ties;
        if (output.first > 0 && !has_last_tie) return;
        const uint32_t len = select.keys_in_slice();
        for (uint32_t begin = 0; begin < len; begin += RadixSelect<Code>::tile)
            write_tile(begin + threadIdx.x * items, len, Code(kth.rank), kept_ties, so_far);
    }

    // `first` is the index in the slice of this thread's first blocked item. `so_far` has the counts before
    // the tile, and is advanced past the tile.
    __device__ void write_tile(uint32_t first, uint32_t len, Code kth_rank, uint64_t kept_ties,
                               KeptCounts& so_far) const {
        Code ranks[items];
        select.load_ranks([&](unsigned k) { return first + k; }, ranks);
        uint32_t lesser_flags = 0;
        uint32_t tie_flags = 0;
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            if (first + k < len && ranks[k] < kth_rank) lesser_flags |= 1u << k;
            if (first + k < len && ranks[k] == kth_rank) tie_flags |= 1u << k;
        }
        const auto unpack = [](uint32_t packed) {
            return KeptCounts{uint16_t(packed), packed >> ties_shift};
        };
        uint32_t in_tile = 0;
        const uint32_t in_thread = __popc(lesser_flags) + (__popc(tie_flags) << ties_shift);
        KeptCounts before = so_far + unpack(block_exclusive_scan(in_thread, in_tile, Add{}));
        so_far = so_far + unpack(in_tile);

        const size_t segment = select.segment();
        for (uint32_t flags = lesser_flags | tie_flags; flags != 0; flags &= flags - 1) {
            const unsigned item = __ffs(flags) - 1;
            const size_t index = select.slice_begin() + first + item;
            const bool is_tie = has_bit(tie_flags, item);
            if (output.first > 0) {
                if (is_tie && before.ties + 1 == kept_ties)
                    output.write(segment, select.input, segment, index);
            } else if (!is_tie || before.ties < kept_ties) {
                const size_t to = segment * select.k + before.lesser + lesser(before.ties, kept_ties);
                output.write(to, select.input, segment, index);
            }
            before = before + KeptCounts{!is_tie, is_tie};
        }
    }
};

}  // namespace rocprim_shim
