// Computes: the token that each row's draw picks. A block takes one row. Where the job has shortlists, a
//   row has a block for each slice, and only one of those blocks gets as far as the searches.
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

    SHIM_FN static uint32_t blocks_per_row(const Job<T>& job) { return job.shortlists ? job.slices : 1; }

    __device__ void operator()() const {
        __shared__ Shared shared;
        size_t number = first_row + blockIdx.x / blocks_per_row(job);
        if (job.long_rows.entries) {
            if (!job.long_rows.is_used(number)) return;
            number = job.long_rows.segment(number);
        }
        const uint32_t slice = blockIdx.x % blocks_per_row(job);
        const Row<T> row = job.row(number);
        const bool is_surveyed = job.slices > 1;
        const float greatest = is_surveyed ? job.greatest_of_slices(number) : row.find_maxima(0, 1);
        if (greatest == minus_infinity()) {
            if (threadIdx.x == 0 && slice == 0) job.tokens[number] = no_token;
            return;
        }
        const Rules rules = uniform(Rules::of(job.options, number, row.len(), greatest));
        const bool may_shortlist = job.shortlists && !keeps_few(rules.k);
        if (slice != 0 && !may_shortlist) return;
        shared.shortlist_bins.clear();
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
        const Tally all = uniform(shared.total(bins));
        const Shortlist shortlist = shortlist_of(number);
        if (may_shortlist && choose_bins(shared, bins, rules, all, heavy_weight, shortlist.len)) {
            uint32_t* const progress = is_surveyed ? &job.surveys[number].shortlist_progress : nullptr;
            const auto outcome =
                shortlist.fill(row, rules.scale, slice, job.slices, shared.shortlist_bins, progress);
            if (outcome == Shortlist::Outcome::AnotherBlockSearches) return;
            if (outcome == Shortlist::Outcome::Complete) search.shortlist = shortlist;
        } else if (slice != 0) {
            return;
        }

        const auto find = [&](Target target, uint64_t& through) {
            const Found found = search.find(bins, target);
            through = found.before.weight + found.count.weight;
            return found.index;
        };
        const Picked picked = rules.pick(all, heavy_weight, find);
        if (threadIdx.x == 0) job.write(number, rules.scale, picked);
    }

    __device__ Shortlist shortlist_of(size_t number) const {
        if (!job.shortlists) return {};
        constexpr size_t share = tuning::sample_logits_per_shortlisted;
        const auto room = uint32_t(job.rows.length(number) / share);
        return {job.shortlists + job.rows.begin(number) / share, room - room % job.slices};
    }

    // Chooses the bins of the shortlist, and returns whether the row needs a shortlist and its tokens are
    // likely to fit. It follows the rules as if each target were the first token of its bin. A later target
    // may then lie in the next bin. Every block of the row gets the same answer.
    __device__ static bool choose_bins(Shared& shared, const ScannedBins& bins, const Rules& rules, Tally all,
                                       uint64_t heavy_weight, uint32_t room) {
        uint32_t expected_len = 0;
        bool is_flat = false;
        rules.pick(all, heavy_weight, [&](Target target, uint64_t& through) {
            const Found found = shared.find_target(bins, target);
            const bool is_first = expected_len == 0;
            shared.shortlist_bins.add(found.index);
            if (!is_first) shared.shortlist_bins.add(found.index + 1);
            expected_len += uint32_t(lesser<uint64_t>(found.count.tokens, room + 1)) * (is_first ? 1 : 2);
            // Otherwise the first search lists all that the later searches need, and skips most of the row.
            is_flat |= found.before.tokens + found.count.tokens > tuning::sample_list_len;
            through = found.before.weight;
            return no_token;
        });
        __syncthreads();
        return is_flat && expected_len <= room;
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
