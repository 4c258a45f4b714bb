// A sort word that packs a key's order among its neighbours in a leaf with the key's index in the leaf. The
// index makes the sort stable, and says where the key came from.
//
// A whole rank and an index seldom fit one word. But `SortLeaves` has already put the keys in their bins, and
// `WindowSort` compares keys only within a window. So the word needs only a few bits to tell nearby bins
// apart. For 32-bit keys and 2^12 bins, its fields are, from the top:
//
//      6 bits   the position at which the key's bin starts, modulo 64
//     13 bits   the bits of the spread rank that follow the bin's 12. The rank's last 7 bits are dropped.
//     13 bits   the key's index in the leaf
#pragma once
#include "device/sort/distribution/digits.hpp"
#include "device/sort/distribution/window_sort.hpp"

namespace rocprim_shim::distribution {

template <class Code, unsigned BinBits, unsigned IndexBits>
struct IndexWord {
    static constexpr unsigned start_bits = 6;
    static constexpr unsigned start_shift = Spread<Code>::bits - start_bits;
    static constexpr unsigned index_bits = IndexBits;
    static constexpr Code index_mask = (1u << index_bits) - 1;
    static constexpr unsigned dropped_bits = start_bits + index_bits - BinBits;
    // If bins have at most 40 keys, the keys that the thread at `first` compares have bin starts in
    // `first - 39..=first + 23`. No two of those starts are the same modulo 64.
    static constexpr uint32_t longest_bin = (1 << start_bits) - window_len - window_len / 2;

    // Where a leaf's ranks lie close together, a simpler word serves: the whole offset of the rank from the
    // leaf's least, above the index.
    __device__ static bool fits_beside_index(Code offset) {
        return offset >> (Spread<Code>::bits - index_bits) == 0;
    }
    __device__ static Code exact(Code offset, uint32_t index) { return (offset << index_bits) + index; }

    // Whether the spread puts different ranks so far apart that the dropped bits do not matter.
    __device__ static bool is_exact(const Spread<Code>& spread) { return spread.scale >= 1u << dropped_bits; }

    __device__ static Code of(uint32_t bin_start, Code spread_rank, uint32_t index) {
        const Code within_bin = Code(spread_rank << BinBits) >> start_bits;
        return (Code(bin_start) << start_shift) + (within_bin & ~index_mask) + index;
    }

    // The word for a position past the last key. It forms a bin of its own, so it stays where it is. A word
    // of all ones might move, since the bin starts wrap around.
    __device__ static Code padding(uint32_t position) { return of(position, 0, 0); }

    // Subtracting this from the words of the window at `first` undoes the wrap-around of their bin starts.
    __device__ static Code origin(uint32_t first) { return Code(first - longest_bin) << start_shift; }
};

}  // namespace rocprim_shim::distribution
