// Computes: a row's shortlist, in global memory: the tokens of the few bins in which its targets will fall.
// Method: with flat logits, each search of row_search.hpp would read the whole row, and with only one block.
//   So the blocks of all the row's slices first make one shortlist for all the targets. Each block fills a
//   region of its own. The block that finishes last goes on to search, so no block waits for another.
//
//   The bins are only a guess, since each target depends on the exact token at the previous target. A search
//   in any other bin reads the row, and so does every search if a region has overflowed.
// Shared memory: a `ShortlistBins`.
// Barriers: one after each of its fields is cleared or set, and one after the region is written.
#pragma once
#include "device/sample/ranges.hpp"

namespace rocprim_shim::sampling {

struct ShortlistBins {
    static constexpr unsigned word_bits = 32;
    // A bit for each bin whose tokens are in the shortlist.
    uint32_t words[bin_count / word_bits];
    // The tokens that this block has found.
    uint32_t found;
    // For the blocks that have finished the row, this one included. See `Shortlist::overflow`.
    uint32_t progress;

    // A barrier must follow before any other use.
    __device__ void clear() {
        if (threadIdx.x < bin_count / word_bits) words[threadIdx.x] = 0;
        if (threadIdx.x == 0) found = 0;
    }

    __device__ void add(uint32_t bin) {
        if (threadIdx.x == 0 && bin < bin_count) words[bin / word_bits] |= 1u << bin % word_bits;
    }

    __device__ bool holds(uint32_t bin) const { return (words[bin / word_bits] >> bin % word_bits) & 1; }
};

// Every thread of the block must make each call.
struct Shortlist {
    // A block adds 1 to its row's progress, and this too if its tokens did not fit its region.
    static constexpr uint32_t overflow = 1 << 16;
    static_assert(tuning::sample_max_slices < overflow);
    // Each entry is a `Token`. A token with no weight pads each region.
    AtomicU64* entries;
    // A multiple of the row's slices.
    uint32_t len;

    enum class Outcome { AnotherBlockSearches, Complete, Overflowed };

    // Fills the region of one slice. `progress` is null if the row has only that slice. A barrier must lie
    // between the last change to `bins` and this call.
    template <class T>
    __device__ Outcome fill(const Row<T>& row, const Scale& scale, uint32_t slice, uint32_t slices,
                            ShortlistBins& bins, uint32_t* progress) const {
        constexpr unsigned width = Row<T>::width;
        const uint32_t room = len / slices;
        const uint32_t begin = slice * room;
        const auto store = [&](uint32_t slot, Token token) {
            if (slot < room) vendor::store_relaxed(entries + begin + slot, bit_cast<AtomicU64>(token));
        };
        const auto visit = [&](uint32_t index, const Vector<typename Row<T>::W>& vector) {
            uint32_t flags = 0;
#pragma unroll
            for (unsigned j = 0; j < width; ++j) {
                const float distance = scale.distance(row.value_of(vector[j]));
                if (distance < scale.limit && bins.holds(bin_at(uint32_t(distance)))) flags |= 1u << j;
            }
            while (flags != 0) {
                const unsigned j = bit_length(flags) - 1;
                flags ^= 1u << j;
                store(atomicAdd(&bins.found, 1u),
                      {index * width + j - uint32_t(row.logits.begin), row.value_of(vector[j])});
            }
        };
        row.template for_each_vector<tuning::sample_tally_items / width>(slice, slices, visit);
        __syncthreads();
        const uint32_t found = bins.found;
        for (uint32_t slot = found + threadIdx.x; slot < room; slot += threads)
            store(slot, {0, minus_infinity()});

        // The fences order every block's stores before the last block's loads.
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) {
            const uint32_t own = found > room ? 1 + overflow : 1;
            bins.progress = own + (progress ? atomicAdd(progress, own) : 0);
            __threadfence();
        }
        __syncthreads();
        if (bins.progress % overflow != slices) return Outcome::AnotherBlockSearches;
        return bins.progress < overflow ? Outcome::Complete : Outcome::Overflowed;
    }

    // Calls `visit(token)` for each token of the shortlist whose distance is in the range.
    template <class Visit>
    __device__ void visit(const Scale& scale, const TokenRange& range, Visit visit) const {
        constexpr unsigned loads = tuning::sample_loads;
#pragma unroll 1
        for (uint32_t first = threadIdx.x; first < len; first += loads * threads) {
            AtomicU64 loaded[loads];
#pragma unroll
            for (unsigned k = 0; k < loads; ++k)
                loaded[k] = vendor::load_relaxed(entries + lesser(first + k * threads, len - 1));
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) {
                const auto token = bit_cast<Token>(loaded[k]);
                if (first + k * threads < len && range.holds_distance(scale.distance(token.logit)))
                    visit(token);
            }
        }
    }
};

}  // namespace rocprim_shim::sampling
