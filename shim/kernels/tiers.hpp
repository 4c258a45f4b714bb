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
    SHIM_FN size_t element_size(unsigned tier) const { return tier ? sizeof(Code) : key_size; }
    // Room for `tier` of any segment at any alignment, in whole vectors.
    SHIM_FN size_t room(unsigned tier) const { return ((segments.longest + 16) >> shift(tier)) / 4 * 4 + 4; }
    SHIM_FN size_t start(unsigned tier) const {
        size_t sum = 0;
        for (unsigned below = 1; below < tier; ++below) sum += room(below);
        return sum;
    }

    // A tier's elements, at the positions `begin..end` from an aligned address.
    struct View {
        const void* aligned;
        size_t size;
        uint32_t begin, end;
        Ranks<Code> ranks;

        __device__ bool holds(uint32_t position) const { return position >= begin && position < end; }
    };

    __device__ Code* minima_of(size_t segment, unsigned tier) const {
        return minima + segment * start(top + 1) + start(tier);
    }

    __device__ View view(size_t segment, unsigned tier) const {
        const char* data = keys + segments.begin(segment) * key_size;
        const uint32_t bytes = reinterpret_cast<uintptr_t>(data) % 16,
                       begin = bytes >> (__ffs(unsigned(key_size)) - 1);
        const uint32_t end = begin + uint32_t(segments.end(segment) - segments.begin(segment));
        if (tier == 0) return {data - bytes, key_size, begin, end, ranks};
        return {minima_of(segment, tier), sizeof(Code), 0, ((end - 1) >> shift(tier)) + 1,
                Ranks<Code>::unchanged()};
    }

    static constexpr unsigned batch = 4, span_bytes = 16 * batch * group_lanes;
    SHIM_FN size_t spans(unsigned tier) const {
        return divide_up(room(tier) * element_size(tier), span_bytes);
    }

    // A group of lanes writes the minima of a span of `tier`, whose elements are `W`, to the tier above.
    // Every thread of the block must call it.
    template <class W>
    __device__ void take_minima(size_t segment, unsigned tier, uint32_t span, bool idle) const {
        constexpr unsigned width = Vector<W>::width;
        const View below = view(segment, tier);
        const unsigned bits = shift(tier + 1) - shift(tier), lanes = (1u << bits) / width;
        const size_t first = size_t(span) * batch * group_lanes + lane();
        const Vectors<W> elements = {static_cast<W*>(const_cast<void*>(below.aligned)), below.begin,
                                     idle ? 0 : below.end};
        Vector<W> loaded[batch];
        elements.load(loaded, first, group_lanes, W(below.ranks.last_key()));
        Code least[batch];
#pragma unroll
        for (unsigned k = 0; k < batch; ++k) {
            least[k] = below.ranks(loaded[k][0]);
#pragma unroll
            for (unsigned j = 1; j < width; ++j) least[k] = lesser(least[k], below.ranks(loaded[k][j]));
        }
#pragma unroll 1
        for (unsigned distance = 1; distance < lanes; distance *= 2) {
#pragma unroll
            for (Code& own : least) own = lesser(own, shuffle(own, lane() ^ distance));
        }
        Code* const above = minima_of(segment, tier + 1);
#pragma unroll
        for (unsigned k = 0; k < batch; ++k) {
            const size_t position = (first + k * group_lanes) * width;
            if ((lane() & (lanes - 1)) == 0 && position < elements.end) above[position >> bits] = least[k];
        }
    }
};

template <class Code, class W>
struct TakeMinima {
    Tiers<Code> tiers;
    unsigned tier;
    uint32_t spans_in_segment;

    __device__ void operator()() const {
        const uint32_t span = blockIdx.x * block_groups + group(), segment = span / spans_in_segment;
        const bool idle = segment >= tiers.segments.count;
        tiers.template take_minima<W>(idle ? 0 : segment, tier, span % spans_in_segment, idle);
    }
};

// Fills the tiers from 1 to `last`.
template <class Code>
void take_minima(Call& call, const Tiers<Code>& tiers, unsigned last) {
    for (unsigned tier = 0; tier < last; ++tier)
        with_key_word<Code>(tiers.element_size(tier), [&](auto word) {
            call.launch(divide_up(tiers.segments.count * tiers.spans(tier), block_groups),
                        TakeMinima<Code, decltype(word)>{tiers, tier, uint32_t(tiers.spans(tier))});
        });
}

}  // namespace rocprim_shim::kernels
