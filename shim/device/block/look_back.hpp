// Computes: for each tile of a single-pass scan, the fold of all the tiles before it.
// Method: decoupled look-back (Merrill and Garland, 2016), in two levels. Consecutive tiles form a group. A
//   tile publishes its total, and folds the totals of the earlier tiles in its group. The last tile of a
//   group publishes the group's total, and later its inclusive prefix. Every tile looks for the latest group
//   that has published its prefix, and folds the totals of the later groups into that prefix.
//
//   Each level folds from left to right, one value at a time. So every prefix is the same fold of the totals,
//   wherever the look-back happened to stop. The operator need not commute, and floats give the same bits on
//   every run. With one level, that chain of operations would be too long to keep up with the
//   memory bandwidth.
//
//   A block gets its tile's number from an atomic counter (a ticket), and not from `blockIdx`. A block
//   therefore waits only for blocks that are already running, in whatever order the GPU starts them.
// Shared memory and barriers: none. One warp looks back.
#pragma once
#include "device/block/tuning.hpp"
#include "device/block/warp.hpp"
#include "device/core/kernel.hpp"

namespace rocprim_shim {

// A state is what a tile or a group publishes: a status and a value. A group has one state for each of its
// tiles, followed by one for the group itself.
constexpr unsigned look_back_group_states = tuning::look_back_group_tiles + 1;

// The length of `LookBack::memory`, in 64-bit words.
SHIM_FN size_t look_back_words(size_t tiles, size_t value_bytes) {
    const size_t groups = divide_up(tiles, tuning::look_back_group_tiles);
    return 1 + groups * look_back_group_states * (value_bytes / sizeof(uint32_t));
}

// What comes before a tile, in two parts. At least one of the parts is present.
template <class T>
struct EarlierTiles {
    // The fold of the start and the earlier groups.
    T before_group;
    // The fold of the earlier tiles in the tile's own group. If a segment begins in one of those tiles, the
    // fold starts at the last such segment head.
    T in_group;
    // False if a segment begins in an earlier tile of the group, so that the earlier groups do not count.
    bool has_before_group;
    // False for the first tile of a group.
    bool has_in_group;

    // The fold of both parts and then `value`. The operations associate as they do in the prefixes
    // of later tiles.
    template <class Op>
    __device__ T followed_by(const T& value, const Op& op) const {
        const T from_group_start = choose(has_in_group, op(in_group, value), value);
        return choose(has_before_group, op(before_group, from_group_start), from_group_start);
    }

    template <class Op>
    __device__ T joined(const Op& op) const {
        const T from_in_group = choose(has_before_group, op(before_group, in_group), in_group);
        return choose(has_in_group, from_in_group, before_group);
    }
};

// `T` is made of whole 32-bit words.
template <class T>
struct LookBack {
    // Holds the ticket counter and then the states, and must be zeroed before the scan. A state has a 64-bit
    // word for each 32 bits of its value, and the high half of every word repeats the status. So no fence is
    // needed: a reader that finds the same status in all the words has read one whole value.
    //
    // The pointer is null if there is only one tile.
    AtomicU64* memory;

    // Takes a ticket, and returns the number of this block's tile. One thread of the block calls
    // this function.
    __device__ uint32_t take_tile() const { return memory ? uint32_t(atomicAdd(memory, AtomicU64(1))) : 0; }

    // Publishes this tile's `total`, and returns the fold of what comes before the tile. One whole warp of
    // the block calls this function. `start` is the initial value, which comes before the first tile.
    //
    // If a segment begins in the tile, `has_head` is true, and `total` is the fold from the last segment head
    // onwards. That total is already the tile's inclusive prefix, so no later tile looks back past this tile.
    template <class Op>
    __device__ EarlierTiles<T> earlier_tiles(uint32_t tile, T total, T start, const Op& op,
                                             bool has_head = false) const {
        const uint32_t group = tile / group_tiles;
        const uint32_t place = tile % group_tiles;
        EarlierTiles<T> earlier = {start, start, true, place != 0};
        if (!memory) return earlier;

        const size_t tile_state = size_t(group) * look_back_group_states + place;
        publish(tile_state, has_head ? has_prefix : has_total, total);
        if (place == 0) {
            prefetch_states_after(group);
        } else {
            const Found found = look_back(tile_state, 1, place, op);
            earlier.in_group = found.value;
            earlier.has_before_group = !found.is_prefix;
        }

        const size_t group_state = tile_state - place + group_tiles;
        const bool ends_group = place == group_tiles - 1;
        const bool group_has_head = has_head || !earlier.has_before_group;
        const T group_total = choose(has_head, total, op(earlier.in_group, total));
        // The first group only ever publishes a prefix, since its total alone would lack the start.
        if (ends_group && (group_has_head || group != 0))
            publish(group_state, group_has_head ? has_prefix : has_total, group_total);
        if (earlier.has_before_group && group != 0)
            earlier.before_group = look_back(group_state, look_back_group_states, group, op).value;
        if (ends_group && !group_has_head)
            publish(group_state, has_prefix, op(earlier.before_group, group_total));
        return earlier;
    }

private:
    enum Status : uint32_t { unpublished, has_total, has_prefix };
    static constexpr unsigned group_tiles = tuning::look_back_group_tiles;
    static constexpr unsigned window = tuning::look_back_window;
    static_assert(1 < group_tiles && group_tiles <= window && window <= warp_lanes);
    static constexpr unsigned value_words = sizeof(T) / sizeof(uint32_t);
    static constexpr unsigned words_at_once = lesser(value_words, 8u);

    __device__ AtomicU64* words_of(size_t state) const { return memory + 1 + state * value_words; }

    // Prefetches the states of a later group. In a long scan, the data evicts the zeroed states from the
    // cache before they are used. Every later tile would then wait while the states are fetched again.
    __device__ void prefetch_states_after(uint32_t group) const {
        constexpr unsigned sector_words = 4;
        const size_t later_group = size_t(group) + tuning::look_back_prefetch_groups;
        // No launch has more blocks than there are tiles.
        if (later_group * group_tiles >= gridDim.x) return;
        const AtomicU64* const words = words_of(later_group * look_back_group_states);
#pragma unroll 1
        for (unsigned w = lane() * sector_words; w < look_back_group_states * value_words;
             w += warp_lanes * sector_words)
            vendor::prefetch(words + w);
    }

    __device__ void publish(size_t state, Status status, T value) const {
        if (lane() != 0) return;
        const auto words = bit_cast<WordsOf<T>>(value);
#pragma unroll words_at_once
        for (unsigned w = 0; w < value_words; ++w)
            vendor::store_relaxed(words_of(state) + w, (AtomicU64(status) << 32) | words.at[w]);
    }

    __device__ Status read(size_t state, T& value) const {
        AtomicU64 tagged[value_words];
#pragma unroll words_at_once
        for (unsigned w = 0; w < value_words; ++w) tagged[w] = vendor::load_relaxed(words_of(state) + w);
        WordsOf<T> words;
        auto status = Status(tagged[0] >> 32);
#pragma unroll words_at_once
        for (unsigned w = 0; w < value_words; ++w) {
            words.at[w] = uint32_t(tagged[w]);
            if ((tagged[w] >> 32) != status) status = unpublished;
        }
        value = bit_cast<T>(words);
        return status;
    }

    // Consecutive states, one in each lane. Lane 0 has the latest state.
    struct Window {
        T value;
        // The lane where the fold can begin: the lane of the latest state that is a prefix or is the very
        // first state. If the window has no such state, this is `window`.
        unsigned first_lane;
        // Whether the state in `first_lane` is a prefix, and not merely the total of the very first state.
        bool has_prefix;
    };

    // Reads a window of the latest among the `count` states before `end`, which are `stride` apart. Spins
    // until every state from the one in `first_lane` to the latest has been published.
    __device__ Window wait_for_window(size_t end, unsigned stride, uint32_t count) const {
        const uint32_t distance = lesser(lane() + 1, lesser(count, window));
        while (true) {
            T value;
            const Status status = read(end - size_t(distance) * stride, value);
            const uint32_t prefixes = vendor::ballot(status == has_prefix);
            const uint32_t beginnings = vendor::ballot(status == has_prefix || distance == count);
            const uint32_t gaps = vendor::ballot(status == unpublished);
            // The lanes up to and including the first beginning, or all lanes if there is no beginning.
            const uint32_t needed = beginnings ^ (beginnings - 1);
            if ((gaps & needed) == 0)
                return {value, beginnings != 0 ? __ffs(beginnings) - 1u : window, (prefixes & needed) != 0};
        }
    }

    struct Found {
        T value;
        // Whether the fold began with a prefix.
        bool is_prefix;
    };

    // Folds the `count` states before `own_state`, which are `stride` apart, from the latest prefix on. The
    // window slides back until it has a prefix, and then forwards again, so that the fold is from the left.
    template <class Op>
    __device__ Found look_back(size_t own_state, unsigned stride, uint32_t count, const Op& op) const {
        Found found = {};
        bool has_begun = false;
        uint32_t skipped = 0;
        while (true) {
            const Window states =
                wait_for_window(own_state - size_t(skipped) * stride, stride, count - skipped);
            const bool begins = states.first_lane != window;
            if (!begins && !has_begun) {
                skipped += window;
                continue;
            }
            found.value = choose(begins, shuffle(states.value, states.first_lane % warp_lanes), found.value);
            found.value = fold_lanes_downwards(found.value, states.value, states.first_lane, op);
            found.is_prefix |= states.has_prefix;
            if (skipped == 0) return found;
            has_begun = true;
            skipped -= window;
        }
    }

    // Folds into `folded` the values of the lanes below `lanes`, highest lane first. The fold is one long
    // dependent chain of `op`, so the shuffles are issued in batches that are in flight together.
    template <class Op>
    __device__ static T fold_lanes_downwards(T folded, const T& value, int lanes, const Op& op) {
        constexpr int batch = greater(tuning::look_back_batch_words / value_words, 1u);
#pragma unroll 1
        for (int end = lanes; end > 0; end -= batch) {
#pragma unroll
            for (int step = 1; step <= batch; ++step) {
                const T next = shuffle(value, unsigned(end - step) % warp_lanes);
                folded = choose(step <= end, op(folded, next), folded);
            }
        }
        return folded;
    }
};

// Prefetches the inputs of a later tile. A block has no loads in flight while it waits for earlier tiles, and
// the prefetches keep the memory system busy meanwhile. `source.prefetch(index)` issues one prefetch.
template <unsigned TileLen, class Source>
__device__ void prefetch_inputs(const Source& source, size_t tile_begin, size_t len) {
    const size_t index = tile_begin + threadIdx.x * (TileLen / block_threads);
    if (index < len) source.prefetch(index);
}

}  // namespace rocprim_shim
