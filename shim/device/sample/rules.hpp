// What a row's tokens weigh, and which of them a draw may pick. `backend/host/sample.rs` is its twin.
//
// A weight is an integer, so sums of weights do not depend on their order. It takes one float subtraction and
// one multiplication, which every back end rounds alike, and then only integer arithmetic.
#pragma once
#include "device/core/key_order.hpp"

namespace rocprim_shim::sampling {

// What a row with no weight gives.
constexpr uint32_t no_token = all_ones<uint32_t>;

template <class T>
struct PerRow {
    // If null, every row has `value`.
    const T* values;
    T value;

    __device__ T operator()(size_t row) const { return values ? values[row] : value; }
};

// A part of a whole, from 0 to 1, in units of 2^-32.
struct Share {
    static constexpr uint64_t whole = uint64_t(1) << 32;
    uint64_t units;

    // It clamps the fraction. A NaN gives `if_nan`.
    __device__ static Share of(float fraction, uint64_t if_nan) {
        if (fraction != fraction) return {if_nan};
        if (fraction >= 1) return {whole};
        return {fraction > 0 ? uint32_t(fraction * float(whole)) : 0};
    }

    // The same for a threshold that a weight must reach. The threshold and the logits were rounded before
    // they came here, so falling short by 2^-20 of it counts as reaching it. The whole stays the whole.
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
    // If null, the draws come from the next two.
    const float* draws;
    PerRow<uint64_t> seed;
    PerRow<uint64_t> counter;

    // Below 1.
    __device__ Share draw(size_t row) const {
        if (draws) return {lesser(Share::of(draws[row], 0).units, Share::whole - 1)};
        // Rows that share a seed are told apart by their numbers.
        const uint64_t number = seed.values ? 0 : row;
        return {mix(mix(mix(seed(row)) + counter(row)) + number) >> 32};
    }

    // How many of a row's tokens top-k keeps.
    __device__ uint32_t kept_of(size_t row, uint32_t len) const {
        const uint32_t k = temperature(row) <= 0 ? 1 : top_k(row);
        return k == 0 ? len : lesser(k, len);
    }
};

// Some tokens' number, and the sum of their weights.
struct Tally {
    uint64_t count;
    uint64_t weight;

    __device__ Tally operator+(const Tally& other) const {
        return {count + other.count, weight + other.weight};
    }
    __device__ Tally operator-(const Tally& other) const {
        return {count - other.count, weight - other.weight};
    }
};

// A point in the sorted order: after so many tokens, or after so much weight.
struct Target {
    bool is_count;
    uint64_t amount;

    // Whether it falls within some tokens, given the tally of those before them.
    __device__ bool is_in(Tally before, Tally tokens) const {
        return is_count ? amount - before.count < tokens.count : amount - before.weight < tokens.weight;
    }
};

struct Token {
    uint32_t position;
    float logit;

    // It rises along a stable descending sort.
    __device__ uint64_t key() const {
        const auto order = KeyOrder<uint32_t>::of(format_of<float>(), true);
        return (uint64_t(order.rank(bit_cast<uint32_t>(logit))) << 32) | position;
    }
};

// A token's distance says how often the greatest weight must be halved to give its own. It has this many bits
// of fraction.
constexpr unsigned distance_bits = 26;

// The weights of one row, whose greatest logit is above -infinity.
struct Scale {
    float greatest;
    // Of distance, for each unit of a logit.
    float units;
    // The greatest weight is 2^bits. With that, the sum of the row fits 63 bits.
    unsigned bits;
    // From this distance on, a token weighs nothing. Before it, it weighs at least 1.
    float limit;

    __device__ static Scale of(float greatest, float temperature, uint32_t len) {
        constexpr unsigned most_bits = 40;
        // log2(e), times 2^distance_bits.
        constexpr float units_at_temperature_1 = 96817624.0f;
        const float divisor = temperature != temperature ? 1.0f : temperature > 0 ? temperature : 0.0f;
        const unsigned bits = lesser(most_bits, 63 - bit_length(len));
        return {greatest, units_at_temperature_1 / divisor, bits, float(bits << distance_bits)};
    }

    // It never rises with the logit. It may be a NaN, which is not below the limit.
    __device__ float distance(float logit) const {
        return logit == greatest ? 0.0f : (greatest - logit) * units;
    }

    __device__ uint64_t greatest_weight() const { return uint64_t(1) << bits; }

    // The distance is below the limit. The polynomial is within 1e-7 of 2^-x for x in [0, 1), is exact at 0,
    // and falls at each step. So a weight never rises with the distance.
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

// One row's options.
struct Rules {
    Scale scale;
    uint32_t k;
    Share top_p;
    // Of a token that min-p keeps.
    uint64_t least_weight;
    Share draw;

    __device__ static Rules of(const Options& options, size_t row, uint32_t len, float greatest) {
        const Scale scale = Scale::of(greatest, options.temperature(row), len);
        const uint64_t least_weight =
            Share::threshold(options.min_p(row), 0).rounded_up(scale.greatest_weight());
        return {scale, options.kept_of(row, len), Share::threshold(options.top_p(row), Share::whole),
                least_weight, options.draw(row)};
    }

    // The position of the token that is drawn. `all` is the tally of the tokens that have weight, and `heavy`
    // the weight of those that min-p keeps; both may leave out tokens past the k-th. `find(target, through)`
    // gives the token at a target, and sets the weight up to and including it.
    template <class Find>
    __device__ uint32_t pick(Tally all, uint64_t heavy, Find find) const {
        enum Step { top_k_step, top_p_step, draw_step };
        uint64_t kept = all.weight;
        uint32_t token = no_token;
        // A loop, so that the code of `find` appears once.
#pragma unroll 1
        for (int step = k < all.count ? top_k_step : top_p_step; step <= draw_step; ++step) {
            Target target = {true, k - 1};
            if (step == top_p_step) {
                const uint64_t needed = top_p.rounded_up(kept);
                if (needed == kept) continue;
                target = {false, greater<uint64_t>(needed, 1) - 1};
            }
            if (step == draw_step) target = {false, draw.rounded_down(lesser(kept, heavy))};
            token = find(target, kept);
        }
        return token;
    }
};

}  // namespace rocprim_shim::sampling
