// Computes: a sort of each aligned run of 2^run_bits words, among the 4096 words that a block holds in
//   registers. Each thread has 16 consecutive words, its blocked items.
// Method: a sorting network (Batcher, 1968). A thread sorts its own items by odd-even merges. Bitonic merges
//   then double the length of the sorted runs. Threads exchange items by shuffles within a wave, and through
//   shared memory between waves.
//
//   A bitonic merge needs its second run reversed. Here the first step compares item i with its mirror image
//   instead, so every exchange moves the lesser word to the lower index. Padding that starts in order at the
//   end of the tile therefore never moves, and a wave that holds only padding can skip the work.
// Shared memory: a word for each item, given by the caller.
// Barriers: two for each step between waves, after the items are written and after they are read.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/segment_plan.hpp"

namespace rocprim_shim {

// The words that a thread holds. `sort_in_thread` spells out a call of `merge_in_thread` for each doubling up
// to this number, so the two must change together.
constexpr unsigned network_items = 16;
static_assert(sort_tile == network_items * block_threads);

template <class W>
__device__ void compare_exchange(W (&items)[network_items], unsigned low, unsigned high) {
    const W a = items[low];
    const W b = items[high];
    items[low] = lesser(a, b);
    // For 64-bit words, `greater` would take a second comparison.
    items[high] = sizeof(W) == 8 ? a ^ b ^ items[low] : greater(a, b);
}

// The odd-even merge of each pair of sorted runs of `Run` items. The loops and tests are all resolved at
// compile time, leaving only the exchanges.
template <unsigned Run, unsigned Distance = Run, class W>
__device__ void merge_in_thread(W (&items)[network_items]) {
    constexpr unsigned first = Distance == Run ? 0 : Distance;
#pragma unroll
    for (unsigned low = first; low + Distance < network_items; ++low) {
        const unsigned high = low + Distance;
        const bool is_lower_partner = ((low - first) / Distance) % 2 == 0;
        const bool in_same_merge = low / (2 * Run) == high / (2 * Run);
        if (is_lower_partner && in_same_merge) compare_exchange(items, low, high);
    }
    if constexpr (Distance > 1) merge_in_thread<Run, Distance / 2>(items);
}

// Sorts each aligned run of 2^run_bits items. If a run is longer than the thread's items, it sorts them all.
template <class W>
__device__ void sort_in_thread(W (&items)[network_items], unsigned run_bits = sort_tile_bits) {
    if (run_bits > 0) merge_in_thread<1>(items);
    if (run_bits > 1) merge_in_thread<2>(items);
    if (run_bits > 2) merge_in_thread<4>(items);
    if (run_bits > 3) merge_in_thread<8>(items);
}

// The last steps of a bitonic merge, which stay within a thread.
template <unsigned Distance = network_items / 2>
__device__ void finish_bitonic_merge(uint32_t (&items)[network_items]) {
#pragma unroll
    for (unsigned low = 0; low < network_items; ++low)
        if ((low & Distance) == 0) compare_exchange(items, low, low + Distance);
    if constexpr (Distance > 1) finish_bitonic_merge<Distance / 2>(items);
}

// A step of a bitonic merge between threads that are `distance` apart. In a `Mirrored` step, each thread's
// partner is instead its mirror image among `2 * distance` threads.
template <bool Mirrored>
struct ThreadExchange {
    uint32_t (&items)[network_items];
    unsigned distance;

    // A thread's index differs from its partner's in these bits.
    __device__ unsigned partner_bits() const { return Mirrored ? 2 * distance - 1 : distance; }

    // Every lane of the wave must call it.
    __device__ void within_wave() const {
        vendor::with_xor_shuffle<Mirrored>(partner_bits(), [&](auto shuffle) {
            with_partner([&](unsigned k) { return shuffle(items[k]); });
        });
    }

    // Every thread of the block must call it.
    __device__ void within_block(uint32_t* shared, bool wave_has_keys) const {
        if (distance < wave_lanes) {
            if (wave_has_keys) within_wave();
            return;
        }
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) shared[striped(k)] = items[k];
        __syncthreads();
        const unsigned partner = threadIdx.x ^ partner_bits();
        if (wave_has_keys) with_partner([&](unsigned k) { return shared[k * block_threads + partner]; });
        __syncthreads();
    }

private:
    // `partner_item(k)` gives the partner's item k. The items are taken in pairs, one from each end, so that
    // a mirrored step shuffles both items of a pair before it overwrites either.
    template <class PartnerItem>
    __device__ void with_partner(PartnerItem partner_item) const {
        const bool keeps_greater = (threadIdx.x & distance) != 0;
#pragma unroll
        for (unsigned front = 0; front < network_items / 2; ++front) {
            const unsigned back = network_items - 1 - front;
            const uint32_t against_front = partner_item(Mirrored ? back : front);
            const uint32_t against_back = partner_item(Mirrored ? front : back);
            items[front] = vendor::greater_or_lesser(keeps_greater, items[front], against_front);
            items[back] = vendor::greater_or_lesser(keeps_greater, items[back], against_back);
        }
    }
};

// `perform(exchange)` carries out a `ThreadExchange`. Each round merges pairs of sorted runs that span
// `run_threads` threads each.
template <class Perform>
__device__ void sort_by_exchanges(uint32_t (&items)[network_items], unsigned run_bits, bool wave_has_keys,
                                  Perform perform) {
    if (wave_has_keys) sort_in_thread(items, run_bits);
#pragma unroll 1
    for (unsigned run_threads = 1; run_threads * network_items < (1u << run_bits); run_threads *= 2) {
        perform(ThreadExchange<true>{items, run_threads});
#pragma unroll 1
        for (unsigned distance = run_threads / 2; distance > 0; distance /= 2)
            perform(ThreadExchange<false>{items, distance});
        if (wave_has_keys) finish_bitonic_merge(items);
    }
}

// The sort for runs that fit within one wave. Every lane of the wave must call it.
__device__ inline void sort_within_waves(uint32_t (&items)[network_items], unsigned run_bits) {
    sort_by_exchanges(items, run_bits, true, [](auto exchange) { exchange.within_wave(); });
}

// The sort for runs of up to a whole tile. `shared` is `sort_tile` words that nothing else is using, and is
// free again on return. `wave_has_keys` is false if this thread's wave holds only padding. Every thread of
// the block must call it.
__device__ inline void sort_within_block(uint32_t (&items)[network_items], unsigned run_bits,
                                         uint32_t* shared, bool wave_has_keys) {
    sort_by_exchanges(items, run_bits, wave_has_keys,
                      [&](auto exchange) { exchange.within_block(shared, wave_has_keys); });
}

}  // namespace rocprim_shim
