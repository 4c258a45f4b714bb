// Computes: the token that each row's draw picks, for the rows that are short. A warp takes one row.
// Method: a weighted radix select for each target.
//   1. While more tokens are in question than the warp has lanes, a histogram narrows them down. The
//      histogram is of the tokens' distances, which spread evenly, or of their keys if the distances are
//      equal.
//   2. The remaining tokens are the finalists, one for each lane. Each tallies the finalists before it.
// Shared memory: a `WarpMemory` for each warp.
// Barriers: for each histogram or list, a warp barrier after it is cleared and one after it is filled.
#pragma once
#include "device/sample/ranges.hpp"
#include "device/sample/short_row.hpp"

namespace rocprim_shim::sampling {

struct WarpMemory {
    static constexpr unsigned bins_per_lane = tuning::sample_warp_bins / warp_lanes;

    struct alignas(vector_bytes) Finalist {
        uint64_t key;
        PackedTally tally;
    };

    // The two words of each bin's `PackedTally`.
    uint32_t low_words[tuning::sample_warp_bins];
    uint32_t high_words[tuning::sample_warp_bins];
    Finalist finalists[warp_lanes];
    uint32_t finalist_count;

    // Each lane clears and reads its own consecutive bins.
    __device__ static unsigned own_bin(unsigned k) { return lane() * bins_per_lane + k; }
    __device__ PackedTally get(unsigned bin) const {
        return {uint64_t(high_words[bin]) << 32 | low_words[bin]};
    }
};

// Every lane of the warp must make each call. No target may come after the one before.
template <class T>
struct SearchByWarp {
    WarpMemory& memory;
    ShortRow<T> row;
    // The token that was found last. At first it is an empty stretch after every token.
    Stretch last;
    // No token up to `last` has a greater distance.
    uint32_t farthest;

    // The tokens in question.
    struct Candidates {
        KeyRange distances;
        KeyRange keys;
        PackedTally before;
        uint32_t count;
    };

    __device__ Stretch find(Target target) {
        if (last.holds(target)) return last;
        Candidates candidates = {{0, farthest}, {0, last.name}, {}, last.through().tokens()};
#pragma unroll 1
        while (candidates.count > warp_lanes) narrow(candidates, target);
        last = find_finalist(candidates, target);
        farthest = row.distance_of(row.token(uint32_t(last.name)));
        return last;
    }

    // Calls `visit(key, distance)` for this lane's share of the candidates.
    template <class Visit>
    __device__ void for_each(const Candidates& candidates, Visit visit) const {
        const auto nearest = uint32_t(candidates.distances.low);
        const auto span = uint32_t(candidates.distances.high) - nearest;
        row.template for_each_token<warp_lanes>([&](Token token) {
            const uint32_t distance = row.distance_of(token);
            if (distance - nearest <= span && candidates.keys.holds(token.key()))
                visit(token.key(), distance);
        });
    }

    // The stretch that holds the target. Exactly one lane must have that stretch.
    __device__ static Stretch holder_of(Target target, const Stretch& own) {
        return shuffle(own, __ffs(vendor::ballot(own.holds(target))) - 1);
    }

    // Step 1.
    __device__ void narrow(Candidates& candidates, Target target) const {
        constexpr unsigned bins = tuning::sample_warp_bins;
        const bool is_by_distance = candidates.distances.low < candidates.distances.high;
        const KeyRange range = choose(is_by_distance, candidates.distances, candidates.keys);
#pragma unroll
        for (unsigned k = 0; k < WarpMemory::bins_per_lane; ++k)
            memory.low_words[memory.own_bin(k)] = memory.high_words[memory.own_bin(k)] = 0;
        vendor::sync_warp();
        KeyRange bounds = KeyRange::none();
        for_each(candidates, [&](uint64_t key, uint32_t distance) {
            const uint64_t code = is_by_distance ? distance : key;
            const uint32_t bin = range.digit_of<bins>(code);
            bounds = KeyRange::hull(bounds, {code, code});
            add_to_halves(memory.low_words[bin], memory.high_words[bin], row.tally_at(distance).word);
        });
        vendor::sync_warp();
        bounds = warp_reduce(bounds, warp_lanes, [](KeyRange a, KeyRange b) { return KeyRange::hull(a, b); });

        const Stretch bin = find_bin(candidates.before, target);
        const KeyRange part = range.part<bins>(uint32_t(bin.name), bounds);
        candidates = {choose(is_by_distance, part, candidates.distances),
                      choose(is_by_distance, candidates.keys, part), bin.before, bin.own.tokens()};
    }

    // `start` is the tally of the tokens that come before every token in the histogram.
    __device__ Stretch find_bin(PackedTally start, Target target) const {
        PackedTally own_sum = {};
#pragma unroll
        for (unsigned k = 0; k < WarpMemory::bins_per_lane; ++k)
            own_sum = own_sum + memory.get(memory.own_bin(k));
        Stretch bin = {0, start + warp_inclusive_scan(own_sum, Add{}) - own_sum, {}};
#pragma unroll
        for (unsigned k = 0; k < WarpMemory::bins_per_lane; ++k)
            if (!bin.holds(target)) bin = {memory.own_bin(k), bin.through(), memory.get(memory.own_bin(k))};
        return holder_of(target, bin);
    }

    // Step 2.
    __device__ Stretch find_finalist(const Candidates& candidates, Target target) const {
        if (lane() == 0) memory.finalist_count = 0;
        vendor::sync_warp();
        for_each(candidates, [&](uint64_t key, uint32_t distance) {
            memory.finalists[atomicAdd(&memory.finalist_count, 1u)] = {key, row.tally_at(distance)};
        });
        vendor::sync_warp();

        Stretch token = {0, candidates.before, {}};
        if (lane() < candidates.count) {
            token.name = memory.finalists[lane()].key;
            token.own = memory.finalists[lane()].tally;
        }
#pragma unroll 4
        for (uint32_t i = 0; i < candidates.count; ++i) {
            const WarpMemory::Finalist other = memory.finalists[i];
            token.before.word += other.key < token.name ? other.tally.word : 0;
        }
        return holder_of(target, token);
    }
};

template <class T>
struct PickByWarps {
    static constexpr LaunchShape shape = {};
    Job<T> job;
    size_t first_row;

    __device__ void operator()() const {
        __shared__ WarpMemory memories[block_warps];
        const size_t number = first_row + size_t(blockIdx.x) * block_warps + warp();
        if (number >= job.rows.count || job.rows.length(number) > job.longest_for_warp) return;
        pick_in_short_row<warp_lanes>(job, number, [&](const ShortRow<T>& row, const RowTotals& totals) {
            return SearchByWarp<T>{
                memories[warp()], row, {all_ones<uint64_t>, totals.all, {}}, totals.farthest};
        });
    }
};

}  // namespace rocprim_shim::sampling
