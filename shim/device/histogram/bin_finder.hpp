// Computes: the bin of a sample, exactly, from the bins' edges.
// Method: interpolation search. A sample's bin is estimated as if the edges were evenly spaced. A binary
//   search of the edges then covers only the estimate's error. `MeasureEstimate` finds the greatest error, by
//   estimating each edge itself. The estimate never falls as the sample rises, so the error at the edges
//   bounds the error for every sample between them. Evenly spaced bins mostly need no search. Very uneven
//   bins get a full binary search.
// Shared memory and barriers: `MeasureEstimate` has those of one `block_reduce`.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/floats.hpp"
#include "device/core/kernel.hpp"
#include "device/core/search.hpp"

namespace rocprim_shim {

struct BinFinder {
    // The ascending order of the samples' type. Samples and edges are compared by rank, which is the unsigned
    // code from `KeyOrder::rank`.
    KeyOrder<uint64_t> order;
    FloatType floats;
    // The lowest rank in each bin, and the highest rank in the last bin. If `first_ranks` is null, the
    // samples are integers, and each sample's value is the number of its bin.
    const uint64_t* first_ranks;
    uint64_t last_rank;
    uint32_t bins;
    // The greatest error of an estimate that each block of `MeasureEstimate` found. An error is in the same
    // fixed-point units as an estimate.
    uint32_t* block_errors;
    uint32_t measuring_blocks;

    static constexpr unsigned estimate_bits = 30;
    static constexpr size_t max_bins = (size_t(1) << estimate_bits) - 1;

    // The linear map from a sample to its estimate. Each thread computes it once, and keeps it in registers.
    struct Scale {
        uint64_t first_rank;
        double first_value;
        double factor;
        // An estimate is a fixed-point number, in units of 2^-fraction_bits bins. It is at most `highest`,
        // which is below 2^30.
        unsigned fraction_bits;
        int32_t highest;
    };

    // How far the sample of this rank is above the first edge.
    __device__ double distance(const Scale& scale, uint64_t rank) const {
        if (!order.is_float()) return double(rank - scale.first_rank);
        return floats.value_of(order.decode(rank)) - scale.first_value;
    }

    __device__ Scale scale() const {
        const unsigned bin_bits = bit_length(bins);
        Scale scale = {};
        scale.first_rank = first_ranks[0];
        scale.first_value = order.is_float() ? floats.value_of(order.decode(scale.first_rank)) : 0;
        scale.fraction_bits = estimate_bits - bin_bits;
        scale.highest = int32_t(bins << scale.fraction_bits);
        const double width = distance(scale, last_rank) + (order.is_float() ? 0 : 1);
        const double factor = scale.highest / width;
        // An infinite or empty range has no estimate, and so the greatest error.
        const bool is_usable = factor > 0 && factor - factor == 0;
        scale.factor = is_usable ? factor : 0;
        return scale;
    }

    // The estimated bin of a rank, as a fixed-point number. The rank must not be below the first edge.
    __device__ int32_t estimate(const Scale& scale, uint64_t rank) const {
        if (scale.factor == 0) return 0;
        if (rank > last_rank) return scale.highest;
        const double scaled = distance(scale, rank) * scale.factor;
        return scaled < scale.highest ? int32_t(scaled) : scale.highest;
    }

    // The greatest error of an estimate. Every lane of the warp must call it.
    __device__ uint32_t max_error() const {
        uint32_t worst = 0;
        for (uint32_t block = lane(); block < measuring_blocks; block += warp_lanes)
            worst = greater(worst, block_errors[block]);
        return warp_reduce(worst, warp_lanes, Greatest{});
    }

    // The bin of an integer sample, where there are no edges. Returns `bins` for a sample that is in no bin.
    __device__ uint32_t bin_of_integer(uint64_t rank) const {
        const uint64_t rank_of_zero = order.flip;
        return rank < rank_of_zero ? bins : uint32_t(lesser<uint64_t>(rank - rank_of_zero, bins));
    }

    // The bin of a sample, found from the edges. Returns `bins` for a sample that is in no bin. The samples
    // of bin b have estimates from `b - error` to `b + 1 + error`.
    __device__ uint32_t bin_between_edges(const Scale& scale, uint32_t error, uint64_t rank) const {
        if (rank < scale.first_rank || rank > last_rank) return bins;
        // An estimate and its error are each below 2^30.
        const auto estimated = uint32_t(estimate(scale, rank));
        const uint32_t least_estimate = greater(estimated, error + 1) - (error + 1);
        const uint32_t lowest = lesser(least_estimate >> scale.fraction_bits, bins - 1);
        const uint32_t highest = lesser((estimated + error) >> scale.fraction_bits, bins - 1);
        const auto next_edge_is_reached = [&](uint32_t bin) { return first_ranks[bin + 1] <= rank; };
        return uint32_t(partition_point(lowest, highest, next_edge_is_reached));
    }
};

// This kernel also zeroes the count of each bin, which spares a launch.
struct MeasureEstimate {
    static constexpr LaunchShape shape = {};
    BinFinder finder;
    AtomicU64* counts;

    __device__ void operator()() const {
        const BinFinder::Scale scale = finder.scale();
        uint32_t worst = 0;
        for (size_t bin = blockIdx.x * block_threads + threadIdx.x; bin < finder.bins;
             bin += gridDim.x * block_threads) {
            const int64_t error =
                finder.estimate(scale, finder.first_ranks[bin]) - int64_t(bin << scale.fraction_bits);
            worst = greater(worst, uint32_t(error < 0 ? -error : error));
            counts[bin] = 0;
        }
        worst = block_reduce(worst, Greatest{});
        if (threadIdx.x == 0) finder.block_errors[blockIdx.x] = worst;
    }
};

}  // namespace rocprim_shim
