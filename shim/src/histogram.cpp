// Histograms, by a search of exact edges. Both vendors' even histograms round a sample into a bin past the
// end and write there.
#include "rocprim_shim/histogram.h"

#include "kernels/columns.hpp"
#include "kernels/find.hpp"

using namespace rocprim_shim;

namespace {

struct Count {
    // Up to this many bins, a block counts in shared memory first.
    static constexpr size_t shared_bins = 8192;
    // Enough to fill a GPU. A block takes fewer than 2^32 samples of any input that fits one.
    static constexpr size_t most_blocks = 1024;

    kernels::LoadRank ranks;
    size_t len;
    const uint64_t* starts;
    uint64_t last;
    size_t bins;
    unsigned long long* counts;

    // `bins` or more for a sample in none.
    __device__ size_t bin(size_t i) const {
        const uint64_t rank = ranks(i);
        if (!starts) return rank < ranks.ranks.order.flip ? bins : rank - ranks.ranks.order.flip;
        const size_t reached = kernels::count_before(kernels::LoadLow{starts, 8}, 0, bins, rank, true);
        return rank > last || reached == 0 ? bins : reached - 1;
    }

    __device__ void operator()() const {
        __shared__ unsigned own[shared_bins];
        const bool shared = bins <= shared_bins;
        for (size_t b = threadIdx.x; shared && b < bins; b += block_threads) own[b] = 0;
        __syncthreads();
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < len; i += gridDim.x * block_threads) {
            const size_t b = bin(i);
            if (b < bins && shared) atomicAdd(&own[b], 1u);
            if (b < bins && !shared) atomicAdd(&counts[b], 1ull);
        }
        __syncthreads();
        for (size_t b = threadIdx.x; shared && b < bins; b += block_threads)
            if (own[b]) atomicAdd(&counts[b], static_cast<unsigned long long>(own[b]));
    }
};

}  // namespace

rocprim_shim_status rocprim_shim_histogram(rocprim_shim_queue queue, rocprim_shim_scratch* scratch,
                                           rocprim_shim_numbers samples, const uint64_t* starts,
                                           uint64_t last, size_t bins, uint64_t* counts) {
    return run(queue, scratch, [&](Call& call) {
        const auto ranks = kernels::LoadRank::of(samples.data, samples.type, false);
        if (!starts) require_index_type(samples.type);
        call.set(counts, 0, bins * sizeof *counts);
        call.launch(
            lesser(divide_up(samples.len, kernels::map_tile), Count::most_blocks),
            Count{ranks, samples.len, starts, last, bins, reinterpret_cast<unsigned long long*>(counts)});
    });
}
