// Computes: for each tile of a single-pass scan, the fold of all the tiles before it.
// Method: decoupled look-back (Merrill and Garland, 2016). A tile publishes its own total, and later its
//   inclusive prefix. To find its exclusive prefix, it waits until a window of the tiles before it has an
//   inclusive prefix with only totals after it.
//
//   It folds those from left to right, one at a time. So every prefix is the same left fold of the totals,
//   wherever the look-back happened to stop. The operator need not commute, and floats give the same bits on
//   every run.
//
//   A block takes its tile by a ticket, and not by its index. It then waits only for blocks that are already
//   running, in whatever order the GPU starts them.
// Shared memory and barriers: none. One warp looks back.
#pragma once
#include "device/core/warp.hpp"
#include "device/tuning.hpp"

namespace rocprim_shim {

// The length of a `LookBack`'s memory.
SHIM_FN size_t look_back_words(size_t tiles, size_t value_bytes) {
    return 1 + tiles * (value_bytes / sizeof(uint32_t));
}

// `T` is made of whole 32-bit words.
template <class T>
struct LookBack {
    // Zeros, at the start: the next ticket, and then the state of each tile. A state has a 64-bit word for
    // each 32 bits of its value, with the status in the high half of each. So it needs no fence: a reader
    // that finds the same status in all of them has one whole value.
    AtomicU64* memory;

    enum Status : uint32_t { unpublished, has_total, has_prefix };
    static constexpr unsigned value_words = sizeof(T) / sizeof(uint32_t);
    static constexpr unsigned rounds = tuning::look_back_tiles_per_lane;
    static constexpr uint32_t window = rounds * warp_lanes;

    // For one thread of the block.
    __device__ uint32_t take_tile() const { return uint32_t(atomicAdd(memory, AtomicU64(1))); }

    // For one whole warp of the block. It returns the fold of `start` and the tiles before this one.
    template <class Op>
    __device__ T exclusive_prefix(uint32_t tile, T total, T start, T identity, const Op& op) const {
        T prefix = start;
        if (tile > 0) {
            if (lane() == 0) publish(tile, has_total, total);
            prefix = look_back(tile, identity, op);
        }
        if (lane() == 0) publish(tile, has_prefix, op(prefix, total));
        return prefix;
    }

private:
    struct Words {
        uint32_t at[value_words];
    };

    // Volatile access goes past the caches that other multiprocessors cannot see.
    __device__ volatile AtomicU64* state_of(uint32_t tile) const {
        return memory + 1 + size_t(tile) * value_words;
    }

    __device__ void publish(uint32_t tile, Status status, T value) const {
        const Words words = bit_cast<Words>(value);
#pragma unroll
        for (unsigned w = 0; w < value_words; ++w)
            state_of(tile)[w] = (AtomicU64(status) << 32) | words.at[w];
    }

    __device__ Status read(uint32_t tile, T& value) const {
        AtomicU64 state[value_words];
#pragma unroll
        for (unsigned w = 0; w < value_words; ++w) state[w] = state_of(tile)[w];
        Words words;
        auto status = Status(state[0] >> 32);
#pragma unroll
        for (unsigned w = 0; w < value_words; ++w) {
            words.at[w] = uint32_t(state[w]);
            if ((state[w] >> 32) != status) status = unpublished;
        }
        value = bit_cast<T>(words);
        return status;
    }

    // Reads the window, in which the tile just before this one is at distance 0. It returns the distance of
    // the nearest prefix; or `window`, if there is none or a nearer tile has no total yet.
    __device__ uint32_t read_window(uint32_t tile, T (&values)[rounds]) const {
        Status statuses[rounds];
#pragma unroll
        for (unsigned round = 0; round < rounds; ++round) {
            const uint32_t distance = lesser(round * warp_lanes + lane(), tile - 1);
            statuses[round] = read(tile - 1 - distance, values[round]);
        }
        uint32_t nearest_prefix = window;
        uint32_t nearest_unpublished = window;
#pragma unroll
        for (int round = rounds - 1; round >= 0; --round) {
            const uint32_t prefixes = vendor::ballot(statuses[round] == has_prefix);
            const uint32_t gaps = vendor::ballot(statuses[round] == unpublished);
            if (prefixes != 0) nearest_prefix = round * warp_lanes + __ffs(prefixes) - 1;
            if (gaps != 0) nearest_unpublished = round * warp_lanes + __ffs(gaps) - 1;
        }
        return nearest_prefix < nearest_unpublished ? nearest_prefix : window;
    }

    template <class Op>
    __device__ T look_back(uint32_t tile, T identity, const Op& op) const {
        T values[rounds];
        uint32_t nearest_prefix = window;
        while (nearest_prefix == window) nearest_prefix = read_window(tile, values);

        // The loop is one long chain of `op`. Values from before the nearest prefix become the identity, so
        // that no test lengthens it, and whole groups of them are skipped.
        constexpr int group = tuning::look_back_group;
        T prefix = identity;
#pragma unroll
        for (int round = rounds - 1; round >= 0; --round) {
            const T own = choose(round * warp_lanes + lane() > nearest_prefix, identity, values[round]);
#pragma unroll
            for (int nearest = warp_lanes - group; nearest >= 0; nearest -= group) {
                if (round * warp_lanes + nearest > nearest_prefix) continue;
#pragma unroll
                for (int from = nearest + group - 1; from >= nearest; --from)
                    prefix = op(prefix, shuffle(own, from));
            }
        }
        return prefix;
    }
};

}  // namespace rocprim_shim
