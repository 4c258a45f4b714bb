// The rules of the sampler: the weight of each token of a row, and the tokens that a draw may pick. A weight
// is a token's unnormalised probability. rocprim/src/sample/host.rs has the same rules for the CPU.
//
// A weight is an integer, so a sum of weights does not depend on the order of addition. Computing a weight
// takes one float subtraction and one float multiplication, which every back end rounds alike, and then only
// integer arithmetic.
#pragma once
#include "device/core/key_order.hpp"

namespace rocprim_shim::sampling {

// The result for a row in which no token has any weight.
constexpr uint32_t no_token = all_ones<uint32_t>;

// An option that has either a value for each row, or one value for all rows.
template <class T>
struct PerRow {
    // If null, every row has `value`.
    const T* values;
    T value;

    __device__ T operator()(size_t row) const { return values ? values[row] : value; }
};

// A fixed-point fraction from 0 to 1, in units of 2^-32.
struct Share {
    static constexpr uint64_t whole = uint64_t(1) << 32;
    uint64_t units;

    // Clamps the fraction to [0, 1]. A NaN gives `if_nan` units.
    __device__ static Share of(float fraction, uint64_t if_nan) {
        if (fraction != fraction) return {if_nan};
        if (fraction >= 1) return {whole};
        return {fraction > 0 ? uint32_t(fraction * float(whole)) : 0};
    }

    // Like `of`, for a threshold that a weight must reach. The threshold and the logits were rounded before
    // they came here, so a weight that falls short by 2^-20 of the threshold counts as reaching it. A
    // threshold of 1 stays exactly 1.
    __device__ static Share threshold(float fraction, uint64_t if_nan) {
        constexpr unsigned tolerance_bits = 20;
        const uint64_t units = of(fraction, if_nan).units;
        return {units == whole ? whole : units - (units >> tolerance_bits)};
    }

    __device__ uint64_t rounded_down(uint64_t total) const {
        return (total >> 32) * units + (((total % whole) * units) >> 32);
    }
    __device__ uint64_t rounded_up(uint64_t total) const {
        return total - Share{whole - units}.rounded_down(total);
    }
};

// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
__device__ inline uint64_t mix(uint64_t word) {
    word += 0x9E3779B97F4A7C15;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
    return word ^ (word >> 31);
}

struct Options {
    PerRow<float> temperature;
    PerRow<uint32_t> top_k;
    PerRow<float> top_p;
    PerRow<float> min_p;
    // The random number of each row. If null, the draws are generated from `seed` and `counter`.
    const float* draws;
    PerRow<uint64_t> seed;
    PerRow<uint64_t> counter;
    // Whether each row picks the last token that its filters keep, with no random number.
    bool picks_last;

    // The row's random number, in [0, 1). The last token has the number 1.
    __device__ Share draw(size_t row) const {
        if (picks_last) return {Share::whole};
        if (draws) return {lesser(Share::of(draws[row], 0).units, Share::whole - 1)};
        // Rows that share a seed are told apart by their row numbers.
        const uint64_t number = seed.values ? 0 : row;
        return {mix(mix(mix(seed(row)) + counter(row)) + number) >> 32};
    }

    // How many of a row's tokens top-k keeps.
    __device__ uint32_t kept_of(size_t row, uint32_t len) const {
        const uint32_t k = temperature(row) <= 0 ? 1 : top_k(row);
        return k == 0 ? len : lesser(k, len);
    }
};

// For a set of tokens: how many they are, and the sum of their weights.
struct Tally {
    uint64_t tokens;
    uint64_t weight;

    __device__ Tally operator+(const Tally& other) const {
        return {tokens + other.tokens, weight + other.weight};
    }
    __device__ Tally operator-(const Tally& other) const {
        return {tokens - other.tokens, weight - other.weight};
    }
};

// A point in the row's order of descending logits. The point lies after `amount` tokens if `is_count`, and
// otherwise after a cumulative weight of `amount`.
struct Target {
    bool is_count;
    uint64_t amount;

    // Whether the point falls within a stretch of tokens. `own` is the tally of the stretch, and `before` is
    // the tally of all earlier tokens.
    __device__ bool is_in(Tally before, Tally own) const {
        return is_count ? amount - before.tokens < own.tokens : amount - before.weight < own.weight;
    }
};

struct Token {
    uint32_t position;
    float logit;

    // The token's sort key. Ascending keys give the order of a stable sort by descending logit.
    __device__ uint64_t key() const {
        const auto order = KeyOrder<uint32_t>::of(format_of<float>(), true);
        return (uint64_t(order.rank(bit_cast<uint32_t>(logit))) << 32) | position;
    }
};

// A token's distance is log2(greatest weight / the token's weight): the number of halvings from the greatest
// weight down to the token's. A distance is a fixed-point number with this many bits of fraction.
constexpr unsigned distance_bits = 26;
// No token weighs more than 2 to this power.
constexpr unsigned most_weight_bits = 40;

// Turns the logits of one row into distances and weights. The row's greatest logit must be above -infinity.
struct Scale {
    float greatest;
    // The units of distance that correspond to a difference of 1 between logits.
    float units;
    // The greatest weight is 2^bits. The sum of the row's weights then fits 63 bits.
    unsigned bits;
    // From this distance on, a token weighs nothing. A nearer token weighs at least 1.
    float limit;

    __device__ static Scale of(float greatest, float temperature, uint32_t len) {
        // log2(e), times 2^distance_bits.
        constexpr float units_at_temperature_1 = 96817624.0f;
        const float divisor = temperature != temperature ? 1.0f : temperature > 0 ? temperature : 0.0f;
        const unsigned bits = lesser(most_weight_bits, 63 - bit_length(len));
        return {greatest, units_at_temperature_1 / divisor, bits, float(bits << distance_bits)};
    }

    // The distance never rises as the logit rises. It may be a NaN, which does not compare below `limit`, and
    // so has no weight.
    __device__ float distance(float logit) const {
        return logit == greatest ? 0.0f : (greatest - logit) * units;
    }

    __device__ uint64_t greatest_weight() const { return uint64_t(1) << bits; }

    // The weight at a distance, which must be below `limit`. The whole part of the distance becomes a shift.
    // For the fractional part x,
    //
    //     2^-x = 1 - x (c1 - x (c2 - x (c3 - x (c4 - x c5))))
    //
    // where each constant below is a coefficient times 2^31. The coefficients are near those of the Taylor
    // series, ln(2)^k / k!. They are the minimax fit on [0, 1] that is exact at both ends: the relative error
    // has five extremes of alternating sign, each of 9.2e-8. The polynomial falls at each step of x, so a
    // weight never rises with the distance.
    __device__ uint64_t weight(uint32_t distance) const {
        constexpr uint32_t one = 1u << 31;
        const uint32_t x = distance << (32 - distance_bits);
        const auto times_x = [&](uint32_t factor) { return uint32_t((uint64_t(factor) * x) >> 32); };
        uint32_t loss = times_x(0x001ECA6F);
        loss = times_x(0x012D4323 - loss);
        loss = times_x(0x0713ACB3 - loss);
        loss = times_x(0x1EBE209E - loss);
        loss = times_x(0x58B8EC9F - loss);
        return (uint64_t(one - loss) << 32) >> (63 - bits + (distance >> distance_bits));
    }
};

struct Picked {
    uint32_t position;
    // The cumulative weight up to and including the token.
    uint64_t through;
};

// One row's options.
struct Rules {
    Scale scale;
    uint32_t k;
    Share top_p;
    // The least weight of a token that min-p keeps.
    uint64_t least_weight;
    Share draw;

    __device__ static Rules of(const Options& options, size_t row, uint32_t len, float greatest) {
        const Scale scale = Scale::of(greatest, options.temperature(row), len);
        const uint64_t least_weight =
            Share::threshold(options.min_p(row), 0).rounded_up(scale.greatest_weight());
        return {scale, options.kept_of(row, len), Share::threshold(options.top_p(row), Share::whole),
                least_weight, options.draw(row)};
    }

    // Returns the token that is drawn. `all` is the tally of the tokens that have weight.
    // `heavy` is the total weight of the tokens that min-p keeps. Both may leave out tokens past the k-th.
    // `find(target, through)` returns the position of the token at a target, and sets `through` to the
    // cumulative weight up to and including that token.
    template <class Find>
    __device__ Picked pick(Tally all, uint64_t heavy, Find find) const {
        enum Step { top_k_step, top_p_step, draw_step };
        uint64_t kept = all.weight;
        uint32_t token = no_token;
        // The three steps are a loop so that the code of `find` appears once.
#pragma unroll 1
        for (int step = k < all.tokens ? top_k_step : top_p_step; step <= draw_step; ++step) {
            Target target = {true, k - 1};
            if (step == top_p_step) {
                const uint64_t needed = top_p.rounded_up(kept);
                if (needed == kept) continue;
                target = {false, greater<uint64_t>(needed, 1) - 1};
            }
            if (step == draw_step) {
                const uint64_t total = lesser(kept, heavy);
                target = {false, lesser(draw.rounded_down(total), total - 1)};
            }
            token = find(target, kept);
        }
        return {token, kept};
    }
};

}  // namespace rocprim_shim::sampling
