// Computes: the token that each row's draw picks, for the rows that are short. A warp takes one row.
// Method: each token tallies the tokens that come before it, as in a rank sort. Each lane then tests its own
//   tokens against a target, which falls in exactly one token.
// Shared memory: each warp's keys and weights.
// Barriers: a warp barrier after the keys and weights are written.
#pragma once
#include "device/sample/row_search.hpp"
#include "device/sample/tuning.hpp"

namespace rocprim_shim::sampling {

template <class T>
struct PickInShortRows {
    static constexpr LaunchShape shape = {};
    static constexpr unsigned items = tuning::sample_short_row / warp_lanes;
    Job<T> job;
    size_t first_row;

    __device__ void operator()() const {
        __shared__ Finalist all_tokens[block_warps][tuning::sample_short_row];
        Finalist* const tokens = all_tokens[warp()];
        const size_t number = first_row + size_t(blockIdx.x) * block_warps + warp();
        if (number >= job.rows.count) return;
        const T* const row = job.logits + job.rows.begin(number);
        const auto len = uint32_t(job.rows.length(number));
        if (len > tuning::sample_short_row) return;

        float logits[items];
        float greatest = minus_infinity();
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            logits[k] = position_of(k) < len ? float(row[position_of(k)]) : minus_infinity();
            greatest = Greatest{}(greatest, logits[k]);
        }
        greatest = warp_reduce(greatest, warp_lanes, Greatest{});
        const Rules rules = Rules::of(job.options, number, len, greatest);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const float distance = rules.scale.distance(logits[k]);
            const bool has_weight = logits[k] > minus_infinity() && distance < rules.scale.limit;
            const uint64_t weight = has_weight ? rules.scale.weight(uint32_t(distance)) : 0;
            tokens[position_of(k)] = {Token{position_of(k), logits[k]}.key(), weight};
        }
        vendor::sync_warp();
        const Picked picked = pick(rules, tokens, len);
        if (lane() == 0) job.write(number, rules.scale, picked);
    }

    __device__ static uint32_t position_of(unsigned item) { return item * warp_lanes + lane(); }

    __device__ static Tally tally_of(Finalist token) { return {token.weight != 0, token.weight}; }

    __device__ static Picked pick(const Rules& rules, const Finalist* tokens, uint32_t len) {
        Finalist own[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) own[k] = tokens[position_of(k)];
        Tally before[items] = {};
        Tally all = {};
        uint64_t heavy_weight = 0;
        for (uint32_t i = 0; i < len; ++i) {
            const Finalist other = tokens[i];
            all = all + tally_of(other);
            if (other.weight >= rules.least_weight) heavy_weight += other.weight;
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (other.key < own[k].key) before[k] = before[k] + tally_of(other);
        }
        if (all.tokens == 0) return {no_token, 0};

        return rules.pick(all, heavy_weight, [&](Target target, uint64_t& through) {
            uint32_t position = no_token;
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                if (!target.is_in(before[k], tally_of(own[k]))) continue;
                position = position_of(k);
                through = before[k].weight + own[k].weight;
            }
            const unsigned finder = __ffs(vendor::ballot(position != no_token)) - 1;
            through = shuffle(through, finder);
            return shuffle(position, finder);
        });
    }
};

}  // namespace rocprim_shim::sampling
