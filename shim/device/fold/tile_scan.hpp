// Computes: the steps that turn each thread's scan of its own items into part of a device-wide scan with a
//   look-back. The operator needs no identity, and need not commute.
// Method: the scan has three levels. Lanes are combined into a warp, warps are combined into a tile, and
//   block/look_back.hpp combines the tiles. A head is the first element of a segment, and no carry passes
//   a head.
//
//   A float sum must be monotone: it may not fall at an element that is not negative, nor change at a zero.
//   So at each level, the carry into a lane, a warp or a tile is the last result of its predecessor, and is
//   added to every one of its items. Rounding is monotone, so each level preserves the order of the level
//   below. Across lanes, this is the scan of Sklansky (1960). Any other fold first combines the carries of
//   all the levels, and applies them once.
// Shared memory: a `TilePrefixes`.
// Barriers: one after the warps' totals are written, and one after the warps' prefixes are written.
#pragma once
#include "device/block/carry.hpp"
#include "device/block/collectives.hpp"
#include "device/block/look_back.hpp"

namespace rocprim_shim {

// The lanes of a warp among whose items a segment begins. Bit l is for lane l.
struct HeadLanes {
    uint32_t bits;

    __device__ bool any_before_this_lane(unsigned first_lane) const {
        return (bits & ((1u << lane()) - 1)) >> first_lane != 0;
    }
    __device__ bool any_among(unsigned first_lane, unsigned count) const {
        return ((bits >> first_lane) & ((1u << count) - 1)) != 0;
    }
};

// Combines into each of a lane's items the fold of the earlier lanes, from their last head on. Returns the
// fold of the whole warp, from the warp's last head on. `total` is the fold of this lane's items, from the
// lane's last head on.
template <unsigned Bit = 1, class Fold, class T, unsigned Count>
__device__ T scan_across_lanes(const Fold& fold, T (&items)[Count], const T& total, HeadLanes heads) {
    if constexpr (Bit == warp_lanes) {
        return total;
    } else {
        // Two aligned groups of `Bit` lanes are joined. Each lane has its own group's total.
        const T other_total = from_partner<Bit>(total);
        const bool is_later = lane() & Bit;
        const unsigned first_later_lane = (lane() | Bit) & ~(Bit - 1);
        const bool takes_carry = is_later && !heads.any_before_this_lane(first_later_lane);
#pragma unroll
        for (unsigned k = 0; k < Count; ++k)
            items[k] = choose(takes_carry, fold(other_total, items[k]), items[k]);

        const T earlier = choose(is_later, other_total, total);
        const T later = choose(is_later, total, other_total);
        const T both = Fold::commutes ? fold(total, other_total) : fold(earlier, later);
        const bool later_has_head = heads.any_among(first_later_lane, Bit);
        return scan_across_lanes<2 * Bit>(fold, items, choose(later_has_head, later, both), heads);
    }
}

// What comes before a warp: the earlier tiles, and the earlier warps of its own tile.
template <class Fold>
struct WarpPrefix {
    using T = typename Fold::Accumulator;
    using Carry = typename Carries<Fold>::Carry;
    EarlierTiles<Carry> earlier_tiles;
    T earlier_warps;
    // `has_earlier_tiles` is false if an earlier warp of the tile has a head, which cuts the earlier tiles
    // off. `has_earlier_warps` is false for the first warp.
    bool has_earlier_tiles;
    bool has_earlier_warps;

    // The result just before the warp.
    __device__ T last_result(const Fold& fold) const {
        const Carries<Fold> carries = {fold};
        const T before_tile = carries.rounded(earlier_tiles.joined(carries));
        if constexpr (Fold::has_float_sum) {
            return choose(has_earlier_warps, after_tiles(fold, earlier_warps), before_tile);
        } else {
            const T before_warp = choose(has_earlier_tiles, fold(before_tile, earlier_warps), earlier_warps);
            return choose(has_earlier_warps, before_warp, before_tile);
        }
    }

    template <unsigned Count>
    __device__ void apply(const Fold& fold, T (&items)[Count]) const {
        if constexpr (Fold::has_float_sum) {
#pragma unroll
            for (unsigned k = 0; k < Count; ++k)
                items[k] =
                    after_tiles(fold, choose(has_earlier_warps, fold(earlier_warps, items[k]), items[k]));
        } else {
            const T prefix = last_result(fold);
#pragma unroll
            for (unsigned k = 0; k < Count; ++k) items[k] = fold(prefix, items[k]);
        }
    }

private:
    __device__ T after_tiles(const Fold& fold, const T& in_tile) const {
        const Carries<Fold> carries = {fold};
        return choose(has_earlier_tiles,
                      carries.rounded(earlier_tiles.followed_by(carries.of(in_tile), carries)), in_tile);
    }
};

// The shared memory through which a block turns its warps' totals into a prefix for each warp.
template <class Fold>
struct TilePrefixes {
    using T = typename Fold::Accumulator;
    using Carry = typename Carries<Fold>::Carry;
    T warp_totals[block_warps];
    bool warp_has_head[block_warps];
    // Entry w is the fold of the warps up to and including w, since their last head.
    T through_warp[block_warps];
    // Bit w says that warp w has a head.
    uint32_t head_warps;
    EarlierTiles<Carry> earlier_tiles;

    // Every thread of the block must call it, with its warp's total. `start` comes before the first tile.
    __device__ WarpPrefix<Fold> find(const Fold& fold, LookBack<Carry> look_back, uint32_t tile,
                                     const T& start, const T& warp_total, bool has_head) {
        if (lane() == 0) {
            warp_totals[warp()] = warp_total;
            warp_has_head[warp()] = has_head;
        }
        __syncthreads();
        if (warp() == 0) join_warps_and_tiles(fold, look_back, tile, start);
        __syncthreads();
        const bool follows_head = (head_warps & ((1u << warp()) - 1)) != 0;
        return {earlier_tiles, through_warp[greater(warp(), 1u) - 1], !follows_head, warp() != 0};
    }

private:
    __device__ void join_warps_and_tiles(const Fold& fold, LookBack<Carry> look_back, uint32_t tile,
                                         const T& start) {
        T total = warp_totals[0];
        uint32_t heads = warp_has_head[0];
        constexpr unsigned unrolled = sizeof(T) <= sizeof(uint64_t) ? block_warps : 1;
#pragma unroll unrolled
        for (unsigned next = 1; next < block_warps; ++next) {
            if (lane() == 0) through_warp[next - 1] = total;
            const T next_total = warp_totals[next];
            total = choose(warp_has_head[next], next_total, fold(total, next_total));
            heads |= uint32_t(warp_has_head[next]) << next;
        }
        const Carries<Fold> carries = {fold};
        const EarlierTiles<Carry> prefix =
            look_back.earlier_tiles(tile, carries.of(total), carries.of(start), carries, heads != 0);
        if (lane() != 0) return;
        head_warps = heads;
        earlier_tiles = prefix;
    }
};

}  // namespace rocprim_shim
