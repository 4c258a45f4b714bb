// Computes: the token that each row's draw picks. A block takes one row.
// Method: top-k, top-p and the draw each ask for the token at a point of the sorted order, and a weighted
//   radix select finds that with no sort.
//   1. A histogram has the tally of each bin of distances. If top-k keeps few tokens, it covers only the bins
//      up to that of the k-th chunk maximum. Otherwise it is that of survey.hpp.
//   2. Its running sums give the bin of the target. The tokens of that bin are listed in shared memory, with
//      all those before them if they fit, since each later target is an earlier token.
//   3. While the tokens are too many, for the list or for step 4, a histogram of their keys narrows them
//   down.
//   4. Each of the finalists tallies those that come before it.
// Shared memory: a `Shared`, and that of the block operations.
// Barriers: one between the clearing of each list or histogram and its filling, and one after that; one on
//   each side of a write to `found`; and those of ranges.hpp and the block operations.
#pragma once
#include "device/sample/ranges.hpp"

namespace rocprim_shim::sampling {

// The bin, the digit or the token in which a target falls.
struct Found {
    uint32_t index;
    Tally before;
    Tally tally;
};

struct Finalist {
    uint64_t key;
    uint64_t weight;
};

struct Shared {
    Histogram histogram;
    ChunkList chunks;
    Token list[tuning::sample_list_len];
    // It also counts those that did not fit.
    uint32_t list_len;
    Finalist finalists[tuning::sample_finalists];
    uint32_t finalist_count;
    Found found;

    // `find(report)` calls `report(found)` in just one thread of the block, and every thread gets that.
    template <class Find>
    __device__ Found broadcast(Find find) {
        __syncthreads();
        find([&](const Found& result) { found = result; });
        __syncthreads();
        return found;
    }

    __device__ void append(Token token) {
        const uint32_t slot = atomicAdd(&list_len, 1u);
        if (slot < tuning::sample_list_len) list[slot] = token;
    }
};

// A thread's blocked bins of a histogram, and the tally of those before them.
struct ScannedBins {
    static constexpr unsigned items = bin_count / threads;
    Tally before;
    Tally tallies[items];

    // Every thread of the block must call it. It ends with a barrier.
    __device__ static ScannedBins of(const Histogram& histogram, Tally start) {
        ScannedBins bins;
        Tally sum = {};
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            bins.tallies[k] = histogram.get(threadIdx.x * items + k);
            sum = sum + bins.tallies[k];
        }
        bins.before = start + block_exclusive_sum<threads>(sum);
        return bins;
    }

    template <class IsWanted>
    __device__ Found find(Shared& shared, IsWanted is_wanted) const {
        return shared.broadcast([&](auto report) {
            Tally earlier = before;
#pragma unroll
            for (unsigned k = 0; k < items; ++k) {
                const Found bin = {threadIdx.x * items + k, earlier, tallies[k]};
                if (is_wanted(bin)) report(bin);
                earlier = earlier + tallies[k];
            }
        });
    }

    // The target is within the histogram.
    __device__ Found find_target(Shared& shared, Target target) const {
        return find(shared, [&](const Found& bin) { return target.is_in(bin.before, bin.tally); });
    }

    __device__ Tally total(Shared& shared) const {
        const Found last = find(shared, [](const Found& bin) { return bin.index == bin_count - 1; });
        return last.before + last.tally;
    }
};

// Every thread of the block must make each call.
template <class T>
struct RowSearch {
    Shared& shared;
    const Row<T>& row;
    const Rules& rules;
    // The list has all the tokens of this many bins, from the first.
    uint32_t listed_bins = 0;

    // A bin up to which there are at least k tokens, or else the last.
    __device__ uint32_t bin_past_top_k() const {
        shared.histogram.clear();
        __syncthreads();
#pragma unroll 1
        for (uint32_t first = 0; first < row.chunk_count(); first += ChunkList::capacity) {
            for_each_chunk(row, first, [&](uint32_t /*number*/, float greatest) {
                const float distance = rules.scale.distance(greatest);
                if (distance < rules.scale.limit)
                    atomicAdd(&shared.histogram.counts[bin_at(uint32_t(distance))], 1u);
            });
        }
        __syncthreads();
        const auto is_wanted = [&](const Found& bin) {
            const bool reaches_k = bin.before.count + bin.tally.count >= rules.k;
            return bin.before.count < rules.k && (reaches_k || bin.index == bin_count - 1);
        };
        return ScannedBins::of(shared.histogram, {}).find(shared, is_wanted).index;
    }

    // In place of `Row::tally`, where top-k keeps few. It lists the tokens too.
    __device__ uint64_t tally_top_k() {
        const uint32_t last_bin = bin_past_top_k();
        shared.histogram.clear();
        if (threadIdx.x == 0) shared.list_len = 0;
        BinRun run = {shared.histogram};
        uint64_t heavy_weight = 0;
        const auto visit = [&](Token token) {
            const auto distance = uint32_t(rules.scale.distance(token.logit));
            const uint64_t weight = rules.scale.weight(distance);
            run.add(bin_at(distance), weight);
            if (weight >= rules.least_weight) heavy_weight += weight;
            shared.append(token);
        };
        visit_row(row, rules.scale, TokenRange::of_bins(0, last_bin, rules.scale), shared.chunks, visit);
        run.flush();
        __syncthreads();
        if (shared.list_len <= tuning::sample_list_len) listed_bins = last_bin + 1;
        return heavy_weight;
    }

    // The token at the target.
    __device__ Found find(const ScannedBins& bins, Target target) {
        Found found = bins.find_target(shared, target);
        const uint32_t bin = found.index;
        TokenRange range = TokenRange::of_bins(bin, bin, rules.scale);
        bool is_listed = bin < listed_bins;
        const bool lists_earlier_bins = found.before.count + found.tally.count <= tuning::sample_list_len;
#pragma unroll 1
        while (!is_listed || found.tally.count > tuning::sample_finalists) {
            const bool lists = !is_listed && found.tally.count <= tuning::sample_list_len;
            TokenRange visited = range;
            if (lists && lists_earlier_bins) visited.nearest = 0;
            const KeyRange bounds = tally_or_list(visited, is_listed, lists);
            if (lists) {
                is_listed = true;
                listed_bins = lists_earlier_bins ? bin + 1 : 0;
                continue;
            }
            const KeyRange all_bounds =
                block_reduce<threads>(bounds, [](KeyRange a, KeyRange b) { return KeyRange::hull(a, b); });
            found = ScannedBins::of(shared.histogram, found.before).find_target(shared, target);
            range.keys = range.keys.part(found.index, all_bounds);
        }
        return find_finalist(range, found.before, target);
    }

    template <class Visit>
    __device__ void visit_list(const TokenRange& range, Visit visit) const {
#pragma unroll 1
        for (uint32_t i = threadIdx.x; i < shared.list_len; i += threads) {
            const Token token = shared.list[i];
            if (range.holds_distance(rules.scale.distance(token.logit))) visit(token);
        }
    }

    __device__ uint64_t weight_of(Token token) const {
        return rules.scale.weight(uint32_t(rules.scale.distance(token.logit)));
    }

    // Lists the tokens of the range; or else makes a histogram of their keys, and gives the bounds of this
    // thread's.
    __device__ KeyRange tally_or_list(const TokenRange& range, bool is_listed, bool lists) const {
        if (lists && threadIdx.x == 0) shared.list_len = 0;
        if (!lists) shared.histogram.clear();
        __syncthreads();
        BinRun run = {shared.histogram};
        KeyRange bounds = KeyRange::none();
        const auto visit = [&](Token token) {
            const uint64_t key = token.key();
            if (!range.keys.holds(key)) return;
            if (lists) return shared.append(token);
            run.add(range.keys.digit_of(key), weight_of(token));
            bounds = KeyRange::hull(bounds, {key, key});
        };
        if (is_listed)
            visit_list(range, visit);
        else
            visit_row(row, rules.scale, range, shared.chunks, visit);
        run.flush();
        return bounds;
    }

    // The range is listed, and its tokens fit the finalists.
    __device__ Found find_finalist(const TokenRange& range, Tally before, Target target) const {
        if (threadIdx.x == 0) shared.finalist_count = 0;
        __syncthreads();
        visit_list(range, [&](Token token) {
            if (!range.keys.holds(token.key())) return;
            const uint32_t slot = atomicAdd(&shared.finalist_count, 1u);
            shared.finalists[slot] = {token.key(), weight_of(token)};
        });
        return shared.broadcast([&](auto report) {
            const uint32_t count = shared.finalist_count;
            if (threadIdx.x >= count) return;
            const Finalist finalist = shared.finalists[threadIdx.x];
            for (uint32_t i = 0; i < count; ++i) {
                const Finalist other = shared.finalists[i];
                if (other.key < finalist.key) before = before + Tally{1, other.weight};
            }
            const Tally tally = {1, finalist.weight};
            if (target.is_in(before, tally)) report(Found{uint32_t(finalist.key), before, tally});
        });
    }
};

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

        const ScannedBins bins = ScannedBins::of(shared.histogram, {});
        const auto find = [&](Target target, uint64_t& through) {
            const Found found = search.find(bins, target);
            through = found.before.weight + found.tally.weight;
            return found.index;
        };
        const uint32_t token = rules.pick(bins.total(shared), heavy_weight, find);
        if (threadIdx.x == 0) job.tokens[number] = token;
    }

    // In place of `Row::tally`. Each thread sets the bins that it is about to scan.
    __device__ static uint64_t load_survey(const RowSurvey& survey, Histogram& histogram) {
#pragma unroll
        for (unsigned k = 0; k < ScannedBins::items; ++k) {
            const unsigned bin = threadIdx.x * ScannedBins::items + k;
            histogram.set(bin, {survey.counts[bin], survey.weights[bin]});
        }
        return threadIdx.x == 0 ? survey.heavy_weight : 0;
    }
};

}  // namespace rocprim_shim::sampling
