// Top-k by tiers of minima. Tier 0 is a segment's keys, and each tier above holds the least rank of each
// chunk of the one below. With ties going to the lower index, the k first elements of a tier lie in the
// chunks of the k first of the tier above. So after one read of the keys, a block looks at k chunks of each
// tier, whatever the data.
#pragma once
#include "block.hpp"
#include "map.hpp"
#include "ranks.hpp"
#include "support/segments.hpp"
#include "vectors.hpp"

namespace rocprim_shim::kernels {

template <class Code>
struct Tiers {
    // A chunk has 2^5 elements, or fewer under the top tier.
    static constexpr unsigned chunk_bits = 5;

    Segments segments;
    const char* keys;
    size_t key_size;
    Ranks<Code> ranks;
    unsigned top, top_shift;
    // For each segment, the tiers from 1 up.
    Code* minima;

    // An element of `tier` stands for 2^shift keys.
    SHIM_FN unsigned shift(unsigned tier) const { return tier == top ? top_shift : tier * chunk_bits; }
    size_t element_size(unsigned tier) const { return tier ? sizeof(Code) : key_size; }
    // Room for `tier` of any segment at any alignment, in whole vectors.
    SHIM_FN size_t room(unsigned tier) const { return ((segments.longest + 16) >> shift(tier)) / 4 * 4 + 4; }
    SHIM_FN size_t start(unsigned tier) const {
        size_t sum = 0;
        for (unsigned below = 1; below < tier; ++below) sum += room(below);
        return sum;
    }

    template <class W>
    __device__ Vectors<W> keys_of(size_t segment) const {
        const size_t begin = segments.begin(segment);
        return Vectors<W>::of(keys + begin * sizeof(W), segments.end(segment) - begin);
    }
    __device__ Code* minima_of(size_t segment, unsigned tier) const {
        return minima + segment * start(top + 1) + start(tier);
    }

    // Calls `f` with a tier's elements and the way to rank them.
    template <class F>
    __device__ void read(size_t segment, unsigned tier, F f) const {
        size_t end = 0;
        with_key_word<Code>(key_size, [&](auto word) { end = keys_of<decltype(word)>(segment).end; });
        if (tier > 0)
            f(Vectors<Code>{minima_of(segment, tier), 0, ((end - 1) >> shift(tier)) + 1},
              Ranks<Code>::unchanged());
        else
            with_key_word<Code>(key_size, [&](auto word) { f(keys_of<decltype(word)>(segment), ranks); });
    }
};

// Writes the tier above `tier`. Each group of lanes takes a span of one segment.
template <class Code>
struct TakeMinima {
    static constexpr unsigned batch = 4, span_vectors = batch * group_lanes;

    Tiers<Code> tiers;
    unsigned tier;
    uint32_t spans_in_segment;

    __device__ void operator()() const {
        const uint32_t span = blockIdx.x * block_groups + group(), segment = span / spans_in_segment;
        const bool idle = segment >= tiers.segments.count;
        const size_t first = size_t(span % spans_in_segment) * span_vectors + lane();
        Code* const minima = tiers.minima_of(segment, tier + 1);
        tiers.read(idle ? 0 : segment, tier, [&](auto elements, Ranks<Code> ranks) {
            using W = std::remove_pointer_t<decltype(elements.aligned)>;
            constexpr unsigned width = Vector<W>::width;
            const unsigned bits = tiers.shift(tier + 1) - tiers.shift(tier), lanes = (1u << bits) / width;
            if (idle) elements.end = 0;
            Vector<W> loaded[batch];
            elements.load(loaded, first, group_lanes, W(ranks.last_key()));
            Code least[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; ++k) {
                least[k] = ranks(loaded[k][0]);
#pragma unroll
                for (unsigned j = 1; j < width; ++j) least[k] = lesser(least[k], ranks(loaded[k][j]));
            }
#pragma unroll
            for (unsigned k = 0; k < batch; ++k) {
                const Code all = lanes_reduce(least[k], lanes, [](Code a, Code b) { return lesser(a, b); });
                const size_t position = (first + k * group_lanes) * width;
                if ((lane() & (lanes - 1)) == 0 && position < elements.end) minima[position >> bits] = all;
            }
        });
    }
};

// Fills every tier.
template <class Code>
void take_minima(Call& call, const Tiers<Code>& tiers) {
    for (unsigned tier = 0; tier < tiers.top; ++tier) {
        const size_t spans =
            divide_up(tiers.room(tier) * tiers.element_size(tier), 16 * TakeMinima<Code>::span_vectors);
        call.launch(divide_up(tiers.segments.count * spans, block_groups),
                    TakeMinima<Code>{tiers, tier, uint32_t(spans)});
    }
}

}  // namespace rocprim_shim::kernels
