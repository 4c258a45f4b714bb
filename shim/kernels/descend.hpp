// Finds the k first keys of a segment from its tiers of minima.
#pragma once
#include "columns.hpp"
#include "launch.hpp"
#include "tiers.hpp"

namespace rocprim_shim::kernels {

// A block for each segment walks down the tiers. It runs once, from a cold cache, so its time goes with the
// size of its code: the element size is run-time data wherever it can be.
template <class Code, unsigned Threads = block_threads>
struct Descend : Shape<1, Threads> {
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

    // Whether the block fills the top tier itself, which spares a launch.
    SHIM_FN bool fills_top() const {
        return tiers.top > 1 && tiers.spans(tiers.top - 1) <= Threads / group_lanes;
    }

    // A few lanes count the candidates before each one. That is far quicker than a network's many barriers.
    static constexpr unsigned counted_len = 256, counting_lanes = Threads / counted_len;
    __device__ static void sort_by_counting(Candidate* list, uint32_t len) {
        const uint32_t i = threadIdx.x / counting_lanes, part = threadIdx.x % counting_lanes;
        const Candidate own = list[lesser(i, len - 1)];
        uint32_t before = 0;
        if (i < len) {
#pragma unroll 4
            for (uint32_t other = part; other < len; other += counting_lanes) before += list[other] < own;
        }
        before = lanes_reduce(before, counting_lanes, Add{});
        __syncthreads();
        if (i < len && part == 0) list[before] = own;
        __syncthreads();
    }

    // A bitonic sort in which every exchange moves the lesser down, so that it needs no padding.
    __device__ static void sort(Candidate* list, uint32_t len) {
        if (len <= counted_len) return sort_by_counting(list, len);
        for (uint32_t half = 1; half < len; half *= 2) {
            for (uint32_t distance = half; distance > 0; distance /= 2) {
#pragma unroll 1
                for (uint32_t pair = threadIdx.x;; pair += Threads) {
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
    template <class Position>
    __device__ static void filter(const typename Tiers<Code>::View& tier, uint32_t count,
                                  Position position_of, Candidate limit, Candidate* list, uint32_t* found) {
        constexpr unsigned batch = 4;
#pragma unroll 1
        for (uint32_t start = threadIdx.x; start < count; start += batch * Threads) {
            uint32_t at[batch];
            Code loaded[batch];
#pragma unroll
            for (unsigned j = 0; j < batch; ++j)
                at[j] = start + j * Threads < count ? position_of(start + j * Threads) : ~0u;
            with_key_word<Code>(tier.size, [&](auto word) {
#pragma unroll
                for (unsigned j = 0; j < batch; ++j)
                    loaded[j] = static_cast<const decltype(word)*>(
                        tier.aligned)[tier.holds(at[j]) ? at[j] : tier.begin];
            });
#pragma unroll
            for (unsigned j = 0; j < batch; ++j) {
                const Candidate candidate = {at[j], tier.ranks(loaded[j])};
                if (!tier.holds(at[j]) || limit < candidate) continue;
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
        if (fills_top()) tiers.template take_minima<Code>(segment, tiers.top - 1, group(), false);
        typename Tiers<Code>::View view = {};
#pragma unroll 1
        for (unsigned tier = tiers.top + 1; tier-- > 0;) {
            view = tiers.view(segment, tier);
            const bool is_top = tier == tiers.top;
            const unsigned bits = is_top ? 0 : tiers.shift(tier + 1) - tiers.shift(tier);
            const uint32_t in_chunk = (1u << bits) - 1;
            const auto position_of = [&](uint32_t i) {
                return is_top ? i : chunks[i >> bits] << bits | (i & in_chunk);
            };
            limit.at = limit.at << bits | in_chunk;
            // If the list overflows, what it does hold gives a tighter limit for another try.
            uint32_t passed;
            bool in_order;
            do {
                if (threadIdx.x == 0) found = 0;
                __syncthreads();
                filter(view, is_top ? view.end : kept << bits, position_of, limit, list, &found);
                __syncthreads();
                passed = found;
                // A few chunks too many cost less than a sort.
                in_order = is_top || tier == 0 || passed > lesser(k + k / 2, uint32_t(most_kept));
                if (in_order) sort(list, lesser(passed, uint32_t(capacity)));
                if (in_order && passed >= k) limit = list[k - 1];
                __syncthreads();
            } while (passed > capacity);
            kept = in_order ? lesser(passed, k) : passed;
#pragma unroll 1
            for (uint32_t i = threadIdx.x; i < kept; i += Threads) chunks[i] = list[i].at;
        }
#pragma unroll 1
        for (uint32_t i = first + threadIdx.x; i < k; i += Threads) {
            const size_t to = segment * (k - first) + i - first;
            best(to, LoadLow{view.aligned, view.size}(list[i].at));
            indices(to, list[i].at - view.begin);
        }
    }
};

}  // namespace rocprim_shim::kernels
