// Computes: step 3 of the prefix sort in src/sort/prefix.cpp. The 64-bit keys are in order of their prefixes,
//   the high bits of their ranks. This sorts each run of keys with equal prefixes. Most runs are short.
// Method: `SortShortRuns` puts each short run in order where it lies, by counting the keys that belong before
//   each. A block touches nothing outside its tile, so it defers the long runs and those at the tile's two
//   edges. It notes in a list where each of those begins, and `FindRunEnd` finds where it ends. The segmented
//   sort then takes that list.
// Shared memory: in `SortShortRuns`, the ranks of the tile.
// Barriers: one after the ranks are written, which also lies between the loads and the stores of the keys;
//   and one between those of the values.
#pragma once
#include "device/core/block.hpp"
#include "device/core/kernel.hpp"
#include "device/core/key_order.hpp"
#include "device/core/search.hpp"
#include "device/sort/column.hpp"

namespace rocprim_shim {

struct PrefixRuns {
    static constexpr unsigned items = tuning::prefix_items;
    static constexpr unsigned tile = items * block_threads;
    static constexpr unsigned longest_short_run = tuning::prefix_short_run;
    static_assert(tile % longest_short_run == 0);

    // Each tile has fixed slots in the list of deferred runs, so that no atomic is needed. One is for the run
    // at its start. One is for the run at its end, if the tile has only a short part of that. The rest are
    // for long runs, one for each stretch of `longest_short_run` keys, since at most one begins in a stretch.
    static constexpr unsigned start_slot = 0;
    static constexpr unsigned end_slot = 1;
    static constexpr unsigned first_long_slot = 2;
    static constexpr unsigned slots_per_tile = first_long_slot + tile / longest_short_run;
    static constexpr uint32_t unused_slot = all_ones<uint32_t>;

    KeyOrder<uint64_t> order;
    // The low bits that are not in the prefix.
    unsigned shift;
    uint64_t* keys;
    // In place.
    Column values;
    uint32_t len;
    // The list. `begins` starts as all `unused_slot`.
    uint32_t* begins;
    uint32_t* ends;

    // A float's zeros have the lowest rank of the upper half, `sign_bit`. The vendor also ties them, but it
    // may give them the highest code of the lower half, which has the prefix before. So those two prefixes
    // count as one.
    __device__ uint64_t prefix_of(uint64_t rank) const {
        const uint64_t prefix = rank >> shift;
        const bool is_just_above_zero = order.is_float() && prefix == order.sign_bit >> shift;
        return prefix - is_just_above_zero;
    }
};

struct SortShortRuns {
    static constexpr LaunchShape shape = {block_threads, tuning::prefix_resident_blocks};
    PrefixRuns runs;

    static constexpr unsigned items = PrefixRuns::items;

    __device__ void operator()() const {
        __shared__ uint64_t ranks[PrefixRuns::tile];
        const uint32_t tile_begin = blockIdx.x * PrefixRuns::tile;
        const uint32_t len = lesser(runs.len - tile_begin, uint32_t(PrefixRuns::tile));
        uint64_t keys[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) keys[k] = runs.keys[tile_begin + lesser(striped(k), len - 1)];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) ranks[striped(k)] = runs.order.rank(keys[k]);
        __syncthreads();

        // Most keys are alone in their runs, and are not written.
        uint32_t destinations[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            destinations[k] = striped(k) < len ? place_or_defer(ranks, striped(k), len) : striped(k);
            if (destinations[k] != striped(k)) runs.keys[tile_begin + destinations[k]] = keys[k];
        }
        with_value_word(runs.values, [&](auto word) {
            move_values(runs.values.output_as<decltype(word)>() + tile_begin, destinations);
        });
    }

    // Where in the tile its element `i` belongs. An element of a deferred run stays where it is, and the
    // first of them puts the run on the list.
    __device__ uint32_t place_or_defer(const uint64_t* ranks, uint32_t i, uint32_t len) const {
        const uint64_t rank = ranks[i];
        const uint64_t prefix = runs.prefix_of(rank);
        // `first..=last` grows to be the run, or until it is too long. The element changes places with each
        // greater key before it, and each lesser key after it.
        uint32_t first = i;
        uint32_t last = i;
        uint32_t destination = i;
        const auto is_short = [&] { return last - first < PrefixRuns::longest_short_run; };
        while (first > 0 && is_short() && runs.prefix_of(ranks[first - 1]) == prefix) {
            --first;
            destination -= ranks[first] > rank;
        }
        while (last + 1 < len && is_short() && runs.prefix_of(ranks[last + 1]) == prefix) {
            ++last;
            destination += ranks[last] < rank;
        }

        const bool is_inside_tile = first > 0 && last + 1 < len;
        if (is_inside_tile && is_short()) return destination;
        if (first == i) defer_run(i, is_short());
        return i;
    }

    __device__ void defer_run(uint32_t begin_in_tile, bool is_short) const {
        unsigned slot = PrefixRuns::first_long_slot + begin_in_tile / PrefixRuns::longest_short_run;
        if (is_short) slot = PrefixRuns::end_slot;
        if (begin_in_tile == 0) slot = PrefixRuns::start_slot;
        runs.begins[blockIdx.x * PrefixRuns::slots_per_tile + slot] =
            blockIdx.x * PrefixRuns::tile + begin_in_tile;
    }

    template <class W>
    __device__ static void move_values(W* values, const uint32_t (&destinations)[items]) {
        W loaded[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            loaded[k] = destinations[k] != striped(k) ? values[striped(k)] : W(0);
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (destinations[k] != striped(k)) values[destinations[k]] = loaded[k];
    }
};

// `ForEach` runs it for each slot of the list, which it makes a segment. That is the whole run, across any
// number of tiles. It is empty if the slot is unused, if the run has one key, or if the run began in an
// earlier tile.
struct FindRunEnd {
    PrefixRuns runs;

    __device__ uint64_t prefix_at(size_t i) const { return runs.prefix_of(runs.order.rank(runs.keys[i])); }

    __device__ uint32_t end_of_segment(uint32_t begin) const {
        if (begin == PrefixRuns::unused_slot) return begin;
        const uint64_t prefix = prefix_at(begin);
        if (begin > 0 && prefix_at(begin - 1) == prefix) return begin;
        const size_t end =
            gallop(size_t(begin) + 1, runs.len, [&](size_t i) { return prefix_at(i) == prefix; });
        return end - begin > 1 ? uint32_t(end) : begin;
    }

    __device__ void operator()(size_t slot) const { runs.ends[slot] = end_of_segment(runs.begins[slot]); }
};

}  // namespace rocprim_shim
