// Computes: the number of samples in each bin.
// Method: atomic adds. Global atomics on a busy bin are serialised, so a block counts in shared memory
//   first. If the bins fit there, each block has a private histogram. If the bins are a few times too
//   many, they are cut into ranges that fit. One block for each range then reads the same samples, and
//   counts only its range.
//
//   With yet more bins, a block has a direct-mapped cache of bins. A sample whose bin is not cached goes
//   straight to global memory. Every few tiles, a sweep evicts the bins that had few samples, and the bins of
//   the next tile claim the empty slots. So the busy bins come to hold their slots, even if they first appear
//   late in the input.
// Shared memory: the private histogram, or the cache.
// Barriers: one after the private histogram is cleared, and one before the histogram or the cache is added to
//   the global counts. A sweep has four: before the eviction, after it, after the slots are looked up, and
//   after they are claimed.
#pragma once
#include "device/block/tuning.hpp"
#include "device/core/access.hpp"
#include "device/core/hash.hpp"
#include "device/core/vectors.hpp"
#include "device/histogram/bin_finder.hpp"
#include "device/histogram/tuning.hpp"

namespace rocprim_shim {

// A source of samples that reads them from a buffer. Any other source must have a `load` of the same form.
struct WordSamples {
    LoadWord words;

    // Loads the samples as `LoadWord::load_items` does. Bit k of the result says whether sample k is to
    // be counted.
    template <class PositionOf, unsigned Count>
    __device__ uint32_t load(PositionOf position_of, uint64_t (&samples)[Count]) const {
        words.load_items(position_of, samples);
        return all_ones<uint32_t>;
    }
};

// The bins of a thread's samples.
using SampleBins = uint32_t[tuning::histogram_items];
constexpr uint32_t no_bin = all_ones<uint32_t>;

template <class Samples>
struct HistogramJob {
    Samples samples;
    size_t len;
    BinFinder finder;
    // The count of each bin. The counts are zero at the launch.
    AtomicU64* counts;

    static constexpr unsigned items = tuning::histogram_items;

    // Takes every `step`-th tile from `first_tile` on. For each tile it calls `count(bins)`, where `bins` has
    // the bins of this thread's samples. Every thread of the block must call this function.
    template <unsigned Threads, class Count>
    __device__ void for_each_tile(size_t first_tile, size_t step, Count count) const {
        constexpr unsigned tile = items * Threads;
        const bool has_edges = finder.first_ranks != nullptr;
        const BinFinder::Scale scale = has_edges ? finder.scale() : BinFinder::Scale{};
        const uint32_t error = has_edges ? finder.max_error() : 0;
        for (size_t begin = first_tile * tile; begin < len; begin += step * tile) {
            const auto tile_len = unsigned(lesser<size_t>(len - begin, tile));
            uint64_t loaded[items];
            const auto position_of = [&](unsigned k) {
                return begin + lesser(striped<Threads>(k), tile_len - 1);
            };
            const uint32_t counted = samples.load(position_of, loaded);
            SampleBins bins;
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const uint64_t rank = finder.order.rank(loaded[k]);
                const uint32_t bin =
                    has_edges ? finder.bin_between_edges(scale, error, rank) : finder.bin_of_integer(rank);
                const bool is_counted = striped<Threads>(k) < tile_len && has_bit(counted, k);
                bins[k] = is_counted && bin < finder.bins ? bin : no_bin;
            }
            count(bins);
        }
    }
};

template <class Samples>
struct PrivateHistogram {
    static constexpr LaunchShape shape = {};
    HistogramJob<Samples> job;
    // The number of ranges into which the bins are cut. The number of blocks is a multiple of this.
    uint32_t ranges;

    static constexpr uint32_t range_bins = tuning::histogram_shared_bins;

    __device__ void operator()() const {
        __shared__ uint32_t counts[range_bins];
        const uint32_t first_bin = (blockIdx.x % ranges) * range_bins;
        const uint32_t bin_count = lesser(job.finder.bins - first_bin, uint32_t(range_bins));
        for (unsigned i = threadIdx.x; i < bin_count; i += block_threads) counts[i] = 0;
        __syncthreads();
        const auto count_tile = [&](const SampleBins& bins) {
#pragma unroll
            for (const uint32_t bin : bins)
                if (bin - first_bin < bin_count) atomicAdd(&counts[bin - first_bin], 1u);
        };
        job.template for_each_tile<block_threads>(blockIdx.x / ranges, gridDim.x / ranges, count_tile);
        __syncthreads();
        for (unsigned i = threadIdx.x; i < bin_count; i += block_threads)
            if (counts[i] != 0) atomicAdd(&job.counts[first_bin + i], AtomicU64(counts[i]));
    }
};

template <class Samples>
struct CachedHistogram {
    static constexpr unsigned threads = tuning::large_block_threads;
    static constexpr unsigned slots = tuning::histogram_cached_bins;
    static constexpr unsigned thread_slots = slots / threads;

    struct Cache {
        uint32_t bins[slots];
        // The samples that each slot has counted since the last sweep.
        uint32_t counts[slots];
    };

    static constexpr LaunchShape shape = {threads, 1, sizeof(Cache)};
    HistogramJob<Samples> job;

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(Cache) / vector_bytes);
        Cache& cache = *reinterpret_cast<Cache*>(memory);
        // Each thread owns a striped share of the slots. `totals` has the counts of those slots from before
        // the last sweep.
        uint32_t totals[thread_slots] = {};
#pragma unroll
        for (unsigned k = 0; k < thread_slots; ++k) {
            cache.bins[striped<threads>(k)] = no_bin;
            cache.counts[striped<threads>(k)] = 0;
        }
        unsigned tiles = 0;
        job.template for_each_tile<threads>(blockIdx.x, gridDim.x, [&](const SampleBins& bins) {
            if (tiles++ % tuning::histogram_tiles_per_sweep == 0) {
                __syncthreads();
                empty_slots_below(tuning::histogram_busy_count, cache, totals);
                __syncthreads();
                claim_slots(bins, cache);
                __syncthreads();
            }
            count_tile(bins, cache);
        });
        __syncthreads();
        empty_slots_below(all_ones<uint32_t>, cache, totals);
    }

    // Each block has its own hash function, so two busy bins collide in only a few blocks.
    __device__ static unsigned slot_of(uint32_t bin) {
        return unsigned(hash_below(uint64_t(bin) * (2 * blockIdx.x + 1), slots));
    }

    // Lets the bins of this thread's samples claim empty slots. Compare-and-swaps on one slot are serialised,
    // so a plain read comes first. Most samples of a busy bin find their slot taken by that read.
    __device__ void claim_slots(const SampleBins& bins, Cache& cache) const {
        uint32_t empty_flags = 0;
#pragma unroll
        for (unsigned k = 0; k < tuning::histogram_items; ++k)
            if (cache.bins[slot_of(bins[k])] == no_bin) empty_flags |= 1u << k;
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < tuning::histogram_items; ++k)
            if (has_bit(empty_flags, k)) atomicCAS(&cache.bins[slot_of(bins[k])], no_bin, bins[k]);
    }

    __device__ void count_tile(const SampleBins& bins, Cache& cache) const {
#pragma unroll
        for (const uint32_t bin : bins) {
            if (bin == no_bin) continue;
            const unsigned slot = slot_of(bin);
            if (cache.bins[slot] == bin)
                atomicAdd(&cache.counts[slot], 1u);
            else
                atomicAdd(&job.counts[bin], AtomicU64(1));
        }
    }

    // Evicts each bin that has had fewer than `busy_count` samples since the last sweep, and adds its total
    // to the global count.
    __device__ void empty_slots_below(uint32_t busy_count, Cache& cache,
                                      uint32_t (&totals)[thread_slots]) const {
#pragma unroll
        for (unsigned k = 0; k < thread_slots; ++k) {
            const uint32_t count = cache.counts[striped<threads>(k)];
            cache.counts[striped<threads>(k)] = 0;
            totals[k] += count;
            if (count >= busy_count || totals[k] == 0) continue;
            atomicAdd(&job.counts[cache.bins[striped<threads>(k)]], AtomicU64(totals[k]));
            cache.bins[striped<threads>(k)] = no_bin;
            totals[k] = 0;
        }
    }
};

// A `ForEach` body over the samples, for more bins than a `BinFinder` takes. `first_ranks`, `last_rank` and
// `bins` mean the same as in `BinFinder`.
struct CountDirectly {
    LoadRank ranks;
    const uint64_t* first_ranks;
    uint64_t last_rank;
    size_t bins;
    AtomicU64* counts;

    __device__ void operator()(size_t i) const {
        const uint64_t rank = ranks(i);
        const uint64_t first_rank = first_ranks ? first_ranks[0] : ranks.order.flip;
        if (rank < first_rank || (first_ranks && rank > last_rank)) return;
        const size_t bin =
            first_ranks ? upper_bound(LoadFrom<uint64_t>{first_ranks}, bins, rank) - 1 : rank - first_rank;
        if (bin < bins) atomicAdd(&counts[bin], AtomicU64(1));
    }
};

}  // namespace rocprim_shim
