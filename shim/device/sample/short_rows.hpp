// Computes: the token that each row's draw picks, for the rows that are short. A warp takes one row.
// Method: in the shortest rows, each token tallies the tokens that come before it, as in a rank sort. Each
//   lane then tests its own tokens against a target, which falls in exactly one token. In the other rows, a
//   quickselect finds each target. The quickselect moves no token: each step reads the row again.
// Shared memory: the keys and tallies of each warp's shortest row.
// Barriers: a warp barrier after the keys and tallies are written.
#pragma once
#include "device/core/hash.hpp"
#include "device/sample/survey.hpp"
#include "device/sample/tuning.hpp"

namespace rocprim_shim::sampling {

// A `Tally` of some tokens of a short row, in one word. Adding the words adds the tallies.
struct PackedTally {
    static constexpr unsigned weight_bits = 52;
    static_assert(tuning::sample_longest_for_warp <= 1 << (weight_bits - most_weight_bits - 1));
    uint64_t word;

    __device__ static PackedTally of_token(uint64_t weight) { return {uint64_t(1) << weight_bits | weight}; }
    __device__ PackedTally operator+(PackedTally other) const { return {word + other.word}; }
    __device__ uint64_t weight() const { return word & low_bits(weight_bits); }
    __device__ Tally unpacked() const { return {word >> weight_bits, weight()}; }
};

// Every lane of the warp must call it.
template <class T>
__device__ T warp_sum(const T& share) {
    return warp_reduce(share, warp_lanes, Add{});
}

template <class T>
struct ShortRow {
    const T* logits;
    uint32_t len;
    Scale scale;

    __device__ uint64_t key(uint32_t position) const {
        return Token{position, float(logits[position])}.key();
    }

    __device__ PackedTally tally(uint32_t position) const {
        const float logit = float(logits[position]);
        const float distance = scale.distance(logit);
        const bool has_weight = logit > minus_infinity() && distance < scale.limit;
        return has_weight ? PackedTally::of_token(scale.weight(uint32_t(distance))) : PackedTally{};
    }
};

struct alignas(vector_bytes) TalliedToken {
    uint64_t key;
    PackedTally tally;
};

// Finds targets in a row of up to `sample_all_pairs_row` tokens.
struct SearchByAllPairs {
    static constexpr unsigned items = tuning::sample_all_pairs_row / warp_lanes;
    // For each of this lane's tokens, its own tally and that of the tokens before it.
    PackedTally own[items] = {};
    PackedTally before[items] = {};

    __device__ static uint32_t position_of(unsigned item) { return item * warp_lanes + lane(); }

    __device__ void compare(const TalliedToken* tokens, uint32_t len) {
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            if (position_of(k) >= len) continue;
            const uint64_t own_key = tokens[position_of(k)].key;
            own[k] = tokens[position_of(k)].tally;
#pragma unroll 4
            for (uint32_t i = 0; i < len; ++i) {
                const TalliedToken other = tokens[i];
                before[k].word += other.key < own_key ? other.tally.word : 0;
            }
        }
    }

    __device__ uint32_t find(Target target, uint64_t& through) const {
        uint32_t position = no_token;
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            if (!target.is_in(before[k].unpacked(), own[k].unpacked())) continue;
            position = position_of(k);
            through = (before[k] + own[k]).weight();
        }
        const unsigned finder = __ffs(vendor::ballot(position != no_token)) - 1;
        through = shuffle(through, finder);
        return shuffle(position, finder);
    }
};

// Finds targets in a row of up to `sample_longest_for_warp` tokens. No target may come after the one before.
template <class T>
struct SearchByQuickselect {
    ShortRow<T> row;
    // The candidates are the tokens whose keys are at most `last_key`, and at least the search's `first_key`.
    // The pivot is always a candidate.
    uint64_t last_key;
    uint32_t pivot;

    static constexpr uint32_t positions = tuning::sample_longest_for_warp;

    // The candidate with the least ticket is the next pivot. The tickets are in a random order.
    __device__ static uint32_t ticket_of(uint32_t position) {
        return uint32_t(hash_below(position + 1, positions)) * positions + position;
    }

    __device__ uint32_t find(Target target, uint64_t& through) {
        uint64_t first_key = 0;
        PackedTally before = {};
        for (;;) {
            const uint64_t pivot_key = row.key(pivot);
            PackedTally share = {};
            uint32_t earlier_ticket = all_ones<uint32_t>;
            uint32_t later_ticket = all_ones<uint32_t>;
#pragma unroll 2
            for (uint32_t position = lane(); position < row.len; position += warp_lanes) {
                const uint64_t key = row.key(position);
                if (key < first_key || key > last_key) continue;
                const uint32_t ticket = ticket_of(position);
                if (key > pivot_key) later_ticket = lesser(later_ticket, ticket);
                if (key >= pivot_key) continue;
                earlier_ticket = lesser(earlier_ticket, ticket);
                share = share + row.tally(position);
            }
            const PackedTally earlier = warp_sum(share);
            const PackedTally own = row.tally(pivot);
            const bool is_earlier = target.is_in(before.unpacked(), earlier.unpacked());
            if (is_earlier) {
                last_key = pivot_key - 1;
            } else if (target.is_in((before + earlier).unpacked(), own.unpacked())) {
                last_key = pivot_key;
                through = (before + earlier + own).weight();
                return pivot;
            } else {
                first_key = pivot_key + 1;
                before = before + earlier + own;
            }
            pivot = warp_reduce(is_earlier ? earlier_ticket : later_ticket, warp_lanes, Least{}) % positions;
        }
    }
};

template <class T>
struct PickInShortRows {
    static constexpr LaunchShape shape = {};
    Job<T> job;
    size_t first_row;

    __device__ void operator()() const {
        __shared__ TalliedToken all_tokens[block_warps][tuning::sample_all_pairs_row];
        const size_t number = first_row + size_t(blockIdx.x) * block_warps + warp();
        if (number >= job.rows.count) return;
        const T* const logits = job.logits + job.rows.begin(number);
        const auto len = uint32_t(job.rows.length(number));
        if (len > job.longest_for_warp) return;

        float greatest = minus_infinity();
#pragma unroll 4
        for (uint32_t position = lane(); position < len; position += warp_lanes)
            greatest = Greatest{}(greatest, float(logits[position]));
        greatest = warp_reduce(greatest, warp_lanes, Greatest{});
        const Rules rules = Rules::of(job.options, number, len, greatest);
        const Picked picked = pick(rules, {logits, len, rules.scale}, all_tokens[warp()]);
        if (lane() == 0) job.write(number, rules.scale, picked);
    }

    __device__ static Picked pick(const Rules& rules, const ShortRow<T>& row, TalliedToken* tokens) {
        const bool compares_all_pairs = row.len <= tuning::sample_all_pairs_row;
        PackedTally share = {};
        uint64_t heavy_share = 0;
#pragma unroll 1
        for (uint32_t position = lane(); position < row.len; position += warp_lanes) {
            const PackedTally tally = row.tally(position);
            share = share + tally;
            if (tally.weight() >= rules.least_weight) heavy_share += tally.weight();
            if (compares_all_pairs) tokens[position] = {row.key(position), tally};
        }
        vendor::sync_warp();
        const Tally all = warp_sum(share).unpacked();
        const uint64_t heavy_weight = warp_sum(heavy_share);
        if (all.tokens == 0) return {no_token, 0};

        SearchByAllPairs all_pairs;
        SearchByQuickselect<T> quickselect = {row, all_ones<uint64_t>, row.len / 2};
        if (compares_all_pairs) all_pairs.compare(tokens, row.len);
        return rules.pick(all, heavy_weight, [&](Target target, uint64_t& through) {
            return compares_all_pairs ? all_pairs.find(target, through) : quickselect.find(target, through);
        });
    }
};

}  // namespace rocprim_shim::sampling
