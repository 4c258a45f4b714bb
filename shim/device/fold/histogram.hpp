// Computes: the number of samples in each bin.
// Method: a binary search of the bins' edges for each sample, and an atomic add. If the bins fit shared
//   memory, each block has a private histogram there, which it adds to the global one at its end.
// Shared memory: the private histogram.
// Barriers: one after that is cleared, and one before it is added.
#pragma once
#include "device/core/access.hpp"
#include "device/core/kernel.hpp"
#include "device/core/search.hpp"

namespace rocprim_shim {

struct Histogram {
    static constexpr LaunchShape shape = {};
    LoadRank ranks;
    size_t len;
    // The lowest rank in each bin, and the highest in the last. If null, the samples are integers and are
    // their own bins.
    const uint64_t* first_ranks;
    uint64_t last_rank;
    size_t bins;
    // Zeros, at the start.
    AtomicU64* counts;

    static_assert(tuning::histogram_max_blocks >= 1024,
                  "a block's 32-bit counts must hold its share of any input that fits a GPU");

    // `bins` or more for a sample in none.
    __device__ size_t bin_of_sample(size_t i) const {
        const uint64_t rank = ranks(i);
        if (!first_ranks) {
            const uint64_t rank_of_zero = ranks.order.flip;
            return rank < rank_of_zero ? bins : rank - rank_of_zero;
        }
        const size_t bins_reached = upper_bound(LoadFrom<uint64_t>{first_ranks}, bins, rank);
        return rank > last_rank || bins_reached == 0 ? bins : bins_reached - 1;
    }

    __device__ void operator()() const {
        __shared__ unsigned private_counts[tuning::histogram_shared_bins];
        const bool is_private = bins <= tuning::histogram_shared_bins;
        const size_t private_bins = is_private ? bins : 0;
        for (size_t bin = threadIdx.x; bin < private_bins; bin += block_threads) private_counts[bin] = 0;
        __syncthreads();
        for (size_t i = blockIdx.x * block_threads + threadIdx.x; i < len; i += gridDim.x * block_threads) {
            const size_t bin = bin_of_sample(i);
            if (bin < bins && is_private) atomicAdd(&private_counts[bin], 1u);
            if (bin < bins && !is_private) atomicAdd(&counts[bin], AtomicU64(1));
        }
        __syncthreads();
        for (size_t bin = threadIdx.x; bin < private_bins; bin += block_threads)
            if (private_counts[bin] != 0) atomicAdd(&counts[bin], AtomicU64(private_counts[bin]));
    }
};

}  // namespace rocprim_shim
