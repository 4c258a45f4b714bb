// What the samplers of short rows share: the tallies of a row's tokens, and the steps from a row to its
// token. A lane or a warp takes the whole row, and reads it again for each step.
#pragma once
#include "device/sample/survey.hpp"
#include "device/sample/tuning.hpp"

namespace rocprim_shim::sampling {

// A `Tally` of some tokens of a short row, in one word. Adding the words adds the tallies.
struct PackedTally {
    static constexpr unsigned weight_bits = 52;
    static_assert(tuning::sample_longest_for_warp < 1 << (weight_bits - most_weight_bits));
    static_assert(tuning::sample_longest_for_warp < 1 << (64 - weight_bits));
    uint64_t word;

    __device__ static PackedTally of_token(uint64_t weight) { return {uint64_t(1) << weight_bits | weight}; }
    __device__ PackedTally operator+(PackedTally other) const { return {word + other.word}; }
    __device__ PackedTally operator-(PackedTally other) const { return {word - other.word}; }
    __device__ uint32_t tokens() const { return uint32_t(word >> weight_bits); }
    __device__ uint64_t weight() const { return word & low_bits(weight_bits); }
    __device__ Tally unpacked() const { return {tokens(), weight()}; }
};

// A token, or a bin of tokens, with its place in the row's sorted order.
struct Stretch {
    // The token's key, or the bin's number.
    uint64_t name;
    PackedTally before;
    PackedTally own;

    __device__ bool holds(Target target) const { return target.is_in(before.unpacked(), own.unpacked()); }
    __device__ PackedTally through() const { return before + own; }
};

// A row whose greatest logit is above -infinity.
template <class T>
struct ShortRow {
    const T* logits;
    uint32_t len;
    Scale scale;

    // Stands for the distance of a token that has no weight.
    static constexpr uint32_t too_far = all_ones<uint32_t>;

    __device__ Token token(uint32_t position) const { return {position, float(logits[position])}; }

    __device__ uint32_t distance_of(Token token) const {
        const float distance = scale.distance(token.logit);
        return distance < scale.limit ? uint32_t(distance) : too_far;
    }

    // `distance` must not be `too_far`.
    __device__ PackedTally tally_at(uint32_t distance) const {
        return PackedTally::of_token(scale.weight(distance));
    }

    // Calls `visit(token)` for this lane's share of the row, which `Lanes` lanes read together.
    template <unsigned Lanes, class Visit>
    __device__ void for_each_token(Visit visit) const {
        constexpr unsigned loads = Lanes == 1 ? 1 : tuning::sample_warp_loads;
#pragma unroll 1
        for (uint32_t first = lane() % Lanes; first < len; first += loads * Lanes) {
            Token tokens[loads];
#pragma unroll
            for (unsigned k = 0; k < loads; ++k) tokens[k] = token(lesser(first + k * Lanes, len - 1));
#pragma unroll
            for (unsigned k = 0; k < loads; ++k)
                if (first + k * Lanes < len) visit(tokens[k]);
        }
    }
};

// The totals of a row's tokens that have weight.
struct RowTotals {
    PackedTally all;
    // The weight that min-p keeps.
    uint64_t heavy_weight;
    // The greatest distance.
    uint32_t farthest;
};

// Writes the token of a row. `Lanes` lanes, which are one lane or a whole warp, must call it together.
// `make_search(row, totals)` gives an object whose `find(target)` returns the `Stretch` of the token at a
// target.
template <unsigned Lanes, class T, class MakeSearch>
__device__ void pick_in_short_row(const Job<T>& job, size_t number, MakeSearch make_search) {
    ShortRow<T> row = {job.logits + job.rows.begin(number), uint32_t(job.rows.length(number)), {}};
    const bool is_leader = lane() % Lanes == 0;
    float greatest = minus_infinity();
    row.template for_each_token<Lanes>([&](Token token) { greatest = Greatest{}(greatest, token.logit); });
    greatest = warp_reduce(greatest, Lanes, Greatest{});
    if (greatest == minus_infinity()) {
        if (is_leader) job.tokens[number] = no_token;
        return;
    }

    const Rules rules = Rules::of(job.options, number, row.len, greatest);
    row.scale = rules.scale;
    RowTotals totals = {};
    row.template for_each_token<Lanes>([&](Token token) {
        const uint32_t distance = row.distance_of(token);
        if (distance == row.too_far) return;
        const PackedTally tally = row.tally_at(distance);
        totals.all = totals.all + tally;
        if (tally.weight() >= rules.least_weight) totals.heavy_weight += tally.weight();
        totals.farthest = greater(totals.farthest, distance);
    });
    totals = {warp_reduce(totals.all, Lanes, Add{}), warp_reduce(totals.heavy_weight, Lanes, Add{}),
              warp_reduce(totals.farthest, Lanes, Greatest{})};

    auto search = make_search(row, totals);
    const auto find = [&](Target target, uint64_t& through) {
        const Stretch found = search.find(target);
        through = found.through().weight();
        return uint32_t(found.name);
    };
    const Picked picked = rules.pick(totals.all.unpacked(), totals.heavy_weight, find);
    if (is_leader) job.write(number, rules.scale, picked);
}

}  // namespace rocprim_shim::sampling
