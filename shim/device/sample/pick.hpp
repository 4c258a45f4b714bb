// Computes: the token that each row's draw picks. A block takes one row.
// Method: top-k, top-p and the draw each ask for the token at a point of the sorted order. The block makes a
//   histogram of the row by distance, or loads the histogram that survey.hpp made. row_search.hpp then finds
//   each of the three tokens from the histogram, with no sort.
// Shared memory and barriers: those of row_search.hpp, survey.hpp and the block operations.
#pragma once
#include "device/sample/row_search.hpp"

namespace rocprim_shim::sampling {

template <class T>
struct PickTokens {
    static constexpr LaunchShape shape = {threads, 1};
    Job<T> job;
    size_t first_row;

    __device__ void operator()() const {
        __shared__ Shared shared;
        const size_t number = first_row + blockIdx.x;
        const Row<T> row = job.row(number);
        const bool is_surveyed = job.slices > 1;
        const float greatest = is_surveyed ? job.greatest_of_slices(number) : row.find_maxima(0, 1);
        if (greatest == minus_infinity()) {
            if (threadIdx.x == 0) job.tokens[number] = no_token;
            return;
        }
        const Rules rules = Rules::of(job.options, number, row.len(), greatest);
        RowSearch<T> search = {shared, row, rules};
        uint64_t heavy_share;
        if (keeps_few(rules.k))
            heavy_share = search.tally_top_k();
        else if (is_surveyed)
            heavy_share = load_survey(job.surveys[number], shared.histogram);
        else
            heavy_share = row.tally(0, 1, rules, shared.histogram);
        const uint64_t heavy_weight =
            rules.least_weight == 0 ? all_ones<uint64_t> : block_reduce<threads>(heavy_share, Add{});

        const ScannedBins bins = shared.scan({});
        const auto find = [&](Target target, uint64_t& through) {
            const Found found = search.find(bins, target);
            through = found.before.weight + found.count.weight;
            return found.index;
        };
        const uint32_t token = rules.pick(shared.total(bins), heavy_weight, find);
        if (threadIdx.x == 0) job.tokens[number] = token;
    }

    // Replaces `Row::tally` where an earlier kernel has made the histogram. Each thread sets the bins that it
    // is about to scan, so no barrier is needed.
    __device__ static uint64_t load_survey(const RowSurvey& survey, Histogram& histogram) {
#pragma unroll
        for (unsigned k = 0; k < ScannedBins::items; ++k) {
            const unsigned bin = ScannedBins::first_bin() + k;
            histogram.set(bin, {survey.counts[bin], survey.weights[bin]});
        }
        return threadIdx.x == 0 ? survey.heavy_weight : 0;
    }
};

}  // namespace rocprim_shim::sampling
