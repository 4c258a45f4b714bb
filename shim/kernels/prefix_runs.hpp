// Finishes keys that are sorted by their high bits. The runs of equal prefixes are mostly short, and those
// are put in order where they lie. The rest are listed as segments.
#pragma once
#include "launch.hpp"
#include "ranks.hpp"
#include "sort_column.hpp"

namespace rocprim_shim::kernels {

struct PrefixRuns {
    static constexpr unsigned items = 8, tile = items * block_threads, short_len = 64;
    // A tile lists the run at its start, the one at its end, and at most one long run in each `short_len`.
    static constexpr unsigned tile_slots = 2 + tile / short_len;
    static constexpr uint32_t empty = ~0u;

    Ranks<uint64_t> ranks;
    unsigned shift;
    uint64_t* keys;
    Column values;
    uint32_t len;
    // The slots. `begins` starts as `empty`.
    uint32_t *begins, *ends;

    // The vendor may sort a float's zeros with the codes above them or with those below, so those are one
    // run.
    __device__ uint64_t prefix(uint64_t rank) const {
        const uint64_t high = rank >> shift;
        return high - (high == ranks.order.sign >> shift && ranks.order.sign);
    }
};

// A block touches nothing outside its tile, so it leaves the runs at the tile's edges.
struct SortShortRuns : Shape<6> {
    PrefixRuns runs;

    // Where element `i` of the tile belongs. It lists the run that `i` starts, if that is left.
    __device__ uint32_t place(const uint64_t* ranks, uint32_t i, uint32_t len) const {
        const uint64_t own = ranks[i], prefix = runs.prefix(own);
        uint32_t first = i, last = i, to = i;
        const auto is_short = [&] { return last - first < PrefixRuns::short_len; };
        while (first > 0 && is_short() && runs.prefix(ranks[first - 1]) == prefix) to -= ranks[--first] > own;
        while (last + 1 < len && is_short() && runs.prefix(ranks[last + 1]) == prefix)
            to += ranks[++last] < own;
        if (first > 0 && last + 1 < len && is_short()) return to;
        const unsigned slot = i == 0 ? 0 : is_short() ? 1 : 2 + i / PrefixRuns::short_len;
        if (first == i)
            runs.begins[blockIdx.x * PrefixRuns::tile_slots + slot] = blockIdx.x * PrefixRuns::tile + i;
        return i;
    }

    __device__ void operator()() const {
        constexpr unsigned items = PrefixRuns::items;
        __shared__ uint64_t ranks[PrefixRuns::tile];
        const uint32_t start = blockIdx.x * PrefixRuns::tile;
        const uint32_t len = lesser(runs.len - start, uint32_t(PrefixRuns::tile));
        const auto own = [](unsigned k) { return k * block_threads + threadIdx.x; };
        uint64_t loaded[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) loaded[k] = runs.keys[start + lesser(own(k), len - 1)];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) ranks[own(k)] = runs.ranks.exact(loaded[k]);
        __syncthreads();

        uint32_t to[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            to[k] = own(k) < len ? place(ranks, own(k), len) : own(k);
            if (to[k] != own(k)) runs.keys[start + to[k]] = loaded[k];
        }
        const auto move_values = [&](auto word) {
            auto* values = runs.values.before<decltype(word)>(0) + start;
            decltype(word) moved[items];
#pragma unroll
            for (unsigned k = 0; k < items; ++k) moved[k] = to[k] != own(k) ? values[own(k)] : word;
            __syncthreads();
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (to[k] != own(k)) values[to[k]] = moved[k];
        };
        if (runs.values.size == 4) move_values(uint32_t{});
        if (runs.values.size == 8) move_values(uint64_t{});
    }
};

// Makes each slot a segment: the whole run, or nothing if the run began in an earlier tile.
struct FindRunEnd {
    PrefixRuns runs;

    __device__ void operator()(size_t slot) const {
        const uint32_t begin = runs.begins[slot];
        const auto prefix_at = [&](size_t i) { return runs.prefix(runs.ranks.exact(runs.keys[i])); };
        size_t low = begin;
        if (begin != PrefixRuns::empty && (begin == 0 || prefix_at(begin - 1) != prefix_at(begin))) {
            const uint64_t prefix = prefix_at(begin);
            size_t high = ++low;
            for (size_t step = 1; high < runs.len && prefix_at(high) == prefix; step *= 2)
                low = high + 1, high += step;
            for (high = lesser<size_t>(high, runs.len); low < high;) {
                const size_t middle = (low + high) / 2;
                if (prefix_at(middle) == prefix)
                    low = middle + 1;
                else
                    high = middle;
            }
        }
        runs.ends[slot] = low - begin > 1 ? uint32_t(low) : begin;
    }
};

}  // namespace rocprim_shim::kernels
