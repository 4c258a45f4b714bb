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

// A block for each segment walks down the tiers.
template <class Code>
struct Descend {
    struct alignas(2 * sizeof(Code)) Candidate {
        uint32_t at;
        Code rank;
        __device__ bool operator<(const Candidate& other) const {
            if constexpr (sizeof(Code) == 4) return bits_as<uint64_t>(*this) < bits_as<uint64_t>(other);
            return rank < other.rank || (rank == other.rank && at < other.at);
        }
    };
    static constexpr unsigned capacity = 32768 / sizeof(Candidate), most_kept = capacity / 2;

    Tiers<Code> tiers;
    // The results are the sorted positions `first..k`.
    uint32_t first, k;
    StoreLow best, indices;

    // A bitonic sort in which every exchange moves the lesser down, so that it needs no padding.
    __device__ static void sort(Candidate* list, uint32_t len) {
        for (uint32_t half = 1; half < len; half *= 2) {
            for (uint32_t distance = half; distance > 0; distance /= 2) {
                for (uint32_t pair = threadIdx.x;; pair += block_threads) {
                    const uint32_t low = pair + (pair & -distance);
                    const uint32_t high = low ^ (distance == half ? 2 * half - 1 : distance);
                    if (low >= len) break;
                    if (high >= len) continue;
                    const Candidate a = list[low], b = list[high];
                    if (b < a) list[low] = b, list[high] = a;
                }
                __syncthreads();
            }
        }
    }

    // Lists what is not after `limit` among `count` elements, which `position_of` numbers.
    template <class Elements, class Position>
    __device__ static void filter(const Elements& elements, const Ranks<Code>& ranks, uint32_t count,
                                  Position position_of, Candidate limit, Candidate* list, uint32_t* found) {
        constexpr unsigned batch = 8;
        for (uint32_t start = threadIdx.x; start < count; start += batch * block_threads) {
            uint32_t at[batch];
            Code loaded[batch];
#pragma unroll
            for (unsigned j = 0; j < batch; ++j) {
                at[j] = start + j * block_threads < count ? position_of(start + j * block_threads) : ~0u;
                loaded[j] = elements.holds(at[j]) ? elements.aligned[at[j]] : 0;
            }
#pragma unroll
            for (unsigned j = 0; j < batch; ++j) {
                const Candidate candidate = {at[j], ranks(loaded[j])};
                if (!elements.holds(at[j]) || limit < candidate) continue;
                const uint32_t slot = atomicAdd(found, 1u);
                if (slot < capacity) list[slot] = candidate;
            }
        }
    }

    __device__ void operator()() const {
        __shared__ Candidate list[capacity];
        __shared__ uint32_t chunks[most_kept], found;
        const size_t segment = blockIdx.x;
        Candidate limit = {~0u, Code(~Code(0))};
        uint32_t kept = 0;
        for (unsigned tier = tiers.top + 1; tier-- > 0;) {
            const bool is_top = tier == tiers.top;
            const unsigned bits = is_top ? 0 : tiers.shift(tier + 1) - tiers.shift(tier);
            const uint32_t in_chunk = (1u << bits) - 1;
            const auto position_of = [&](uint32_t i) {
                return is_top ? i : chunks[i >> bits] << bits | (i & in_chunk);
            };
            limit.at = limit.at << bits | in_chunk;
            // If the list overflows, what it does hold gives a tighter limit for another try.
            uint32_t passed;
            do {
                if (threadIdx.x == 0) found = 0;
                __syncthreads();
                tiers.read(segment, tier, [&](auto elements, Ranks<Code> ranks) {
                    filter(elements, ranks, is_top ? uint32_t(elements.end) : kept << bits, position_of,
                           limit, list, &found);
                });
                __syncthreads();
                passed = found;
                sort(list, lesser(passed, uint32_t(capacity)));
                if (passed >= k) limit = list[k - 1];
                __syncthreads();
            } while (passed > capacity);
            kept = lesser(passed, k);
            for (uint32_t i = threadIdx.x; i < kept; i += block_threads) chunks[i] = list[i].at;
        }
        with_key_word<Code>(tiers.key_size, [&](auto word) {
            const auto keys = tiers.template keys_of<decltype(word)>(segment);
            for (uint32_t i = first + threadIdx.x; i < k; i += block_threads) {
                const size_t to = segment * (k - first) + i - first;
                best(to, keys.aligned[list[i].at]);
                indices(to, list[i].at - keys.begin);
            }
        });
    }
};

}  // namespace rocprim_shim::kernels
