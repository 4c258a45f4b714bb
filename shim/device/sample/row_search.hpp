// Computes: by one block, the token of a row at a `Target`, which is a point of the sorted order.
// Method: a weighted radix select.
//   1. A histogram has the tally of each bin of distances. Its running sums give the bin of the target. The
//      tokens of that bin are the tokens in question.
//   2. While the tokens in question would not fit the list in shared memory, a histogram of their keys
//      narrows them down. Each such step reads the row, or its shortlist.
//   3. The tokens in question are listed. Unless they come from the shortlist, all earlier tokens are listed
//      too if they fit, since no later search has a target further along the order. A later search then
//      skips steps 2 and 3.
//   4. While more than `sample_finalists` tokens are in question, a histogram of their keys narrows them
//      down. Each such step reads only the list.
//   5. The remaining tokens are the finalists. Each finalist tallies the finalists that come before it.
// Shared memory: a `Shared`, and the memory of the block operations.
// Barriers: for each list or histogram, one after it is cleared and one after it is filled; one on each side
//   of a write to `found`; and those of ranges.hpp and the block operations.
#pragma once

#include "device/block/histogram_search.hpp"
#include "device/sample/shortlist.hpp"
#include "device/sample/tuning.hpp"

namespace rocprim_shim::sampling {

// The bin, the digit or the token in which a target falls.
using Found = FoundBin<Tally>;

using ScannedBins = ScannedHistogram<threads, bin_count, Tally>;

struct Finalist {
    uint64_t key;
    uint64_t weight;
};

struct Shared {
    Histogram histogram;
    ChunkList chunks;
    Token list[tuning::sample_list_len];
    // The number of tokens appended, including any that did not fit the list.
    uint32_t list_len;
    Finalist finalists[tuning::sample_finalists];
    uint32_t finalist_count;
    Found found;
    ShortlistBins shortlist_bins;

    __device__ void append(Token token) {
        const uint32_t slot = atomicAdd(&list_len, 1u);
        if (slot < tuning::sample_list_len) list[slot] = token;
    }

    // Every thread of the block must make each of the calls below.

    // Takes the running sums of the histogram. `start` is the tally of the tokens that come before every
    // token in the histogram.
    __device__ ScannedBins scan(Tally start) const {
        return ScannedBins::of([&](unsigned bin) { return histogram.get(bin); }, start);
    }

    template <class IsWanted>
    __device__ Found find_bin(const ScannedBins& bins, IsWanted is_wanted) {
        __syncthreads();
        return bins.find(found, is_wanted);
    }

    // Finds the bin that holds the target. Some bin must hold it.
    __device__ Found find_target(const ScannedBins& bins, Target target) {
        return find_bin(bins, [&](const Found& bin) { return target.is_in(bin.before, bin.count); });
    }

    __device__ Tally total(const ScannedBins& bins) {
        const Found last = find_bin(bins, [](const Found& bin) { return bin.index == bin_count - 1; });
        return last.before + last.count;
    }
};

// Every thread of the block must make each call.
template <class T>
struct RowSearch {
    Shared& shared;
    const Row<T>& row;
    const Rules& rules;
    // The list holds every token of the bins `0..listed_bins`.
    uint32_t listed_bins = 0;
    // Empty, or the complete shortlist of `shared.shortlist_bins`.
    Shortlist shortlist = {};

    // Returns a bin such that the bins up to and including it hold at least k tokens, or else the last bin.
    // Only the chunk maxima are counted, so the row is not read.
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
            const bool reaches_k = bin.before.tokens + bin.count.tokens >= rules.k;
            return bin.before.tokens < rules.k && (reaches_k || bin.index == bin_count - 1);
        };
        return shared.find_bin(shared.scan({}), is_wanted).index;
    }

    // Replaces `Row::tally` where top-k keeps few tokens. It tallies only the bins up to `bin_past_top_k()`,
    // and lists their tokens too.
    __device__ uint64_t tally_top_k() {
        const uint32_t last_bin = bin_past_top_k();
        shared.histogram.clear();
        if (threadIdx.x == 0) shared.list_len = 0;
        PendingBin pending = {shared.histogram};
        uint64_t heavy_weight = 0;
        const auto visit = [&](Token token) {
            const auto distance = uint32_t(rules.scale.distance(token.logit));
            const uint64_t weight = rules.scale.weight(distance);
            pending.add(bin_at(distance), weight);
            if (weight >= rules.least_weight) heavy_weight += weight;
            shared.append(token);
        };
        visit_row(row, rules.scale, TokenRange::of_bins(0, last_bin, rules.scale), shared.chunks, visit);
        pending.flush();
        __syncthreads();
        if (shared.list_len <= tuning::sample_list_len) listed_bins = last_bin + 1;
        return heavy_weight;
    }

    // The token at the target. `bins` is the histogram of step 1.
    __device__ Found find(const ScannedBins& bins, Target target) {
        Found found = shared.find_target(bins, target);
        const uint32_t bin = found.index;
        TokenRange range = TokenRange::of_bins(bin, bin, rules.scale);

        const bool is_shortlisted = shortlist.len != 0 && shared.shortlist_bins.holds(bin);
        const bool earlier_bins_fit =
            !is_shortlisted && found.before.tokens + found.count.tokens <= tuning::sample_list_len;

        // Steps 2 to 4 share one loop, so that the code which reads the row appears once. With a second copy,
        // registers would spill.
        bool is_listed = bin < listed_bins;
#pragma unroll 1
        while (!is_listed || found.count.tokens > tuning::sample_finalists) {
            const Step step = step_for(found, is_listed);
            TokenRange visited = range;
            if (step == Step::List && earlier_bins_fit) visited.nearest = 0;
            const KeyRange own_bounds = visit_tokens(step, visited, is_shortlisted);
            if (step == Step::List) listed_bins = earlier_bins_fit ? bin + 1 : 0;
            // The list then has only the tokens in question. Their bounds spare a histogram that would not
            // narrow.
            if (step == Step::List && !earlier_bins_fit) range.keys = hull_of_block(own_bounds);
            if (step != Step::List) narrow(own_bounds, target, range.keys, found);
            is_listed = step != Step::NarrowInRow;
        }
        return find_finalist(range, found.before, target);
    }

    // Steps 2 to 4 of the method.
    enum class Step { NarrowInRow, List, NarrowInList };

    // The step to take next, when the tokens of `found` are in question.
    __device__ static Step step_for(const Found& found, bool is_listed) {
        if (is_listed) return Step::NarrowInList;
        return found.count.tokens > tuning::sample_list_len ? Step::NarrowInRow : Step::List;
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

    // The `List` step lists the tokens of the range. A narrowing step makes a histogram of the tokens' keys
    // instead. Both return the least and greatest key that this thread saw.
    __device__ KeyRange visit_tokens(Step step, const TokenRange& range, bool is_shortlisted) const {
        if (step != Step::List)
            shared.histogram.clear();
        else if (threadIdx.x == 0)
            shared.list_len = 0;
        __syncthreads();

        PendingBin pending = {shared.histogram};
        KeyRange bounds = KeyRange::none();
        const auto visit = [&](Token token) {
            const uint64_t key = token.key();
            if (!range.keys.holds(key)) return;
            bounds = KeyRange::hull(bounds, {key, key});
            if (step == Step::List) return shared.append(token);
            pending.add(range.keys.digit_of<bin_count>(key), weight_of(token));
        };
        if (step == Step::NarrowInList)
            visit_list(range, visit);
        else if (is_shortlisted)
            shortlist.visit(rules.scale, range, visit);
        else
            visit_row(row, rules.scale, range, shared.chunks, visit);
        pending.flush();

        return bounds;
    }

    __device__ static KeyRange hull_of_block(KeyRange own) {
        return block_reduce<threads>(own, [](KeyRange a, KeyRange b) { return KeyRange::hull(a, b); });
    }

    // Follows a histogram of `keys`. Sets `found` to the digit that holds the target, and narrows `keys` to
    // that digit.
    __device__ void narrow(KeyRange own_bounds, Target target, KeyRange& keys, Found& found) const {
        // The barriers of this reduction also complete the histogram.
        const KeyRange bounds = hull_of_block(own_bounds);
        found = shared.find_target(shared.scan(found.before), target);
        keys = keys.part<bin_count>(found.index, bounds);
    }

    // Step 5. The tokens of the range must be in the list, and must fit `shared.finalists`.
    __device__ Found find_finalist(const TokenRange& range, Tally before, Target target) const {
        if (threadIdx.x == 0) shared.finalist_count = 0;
        __syncthreads();
        visit_list(range, [&](Token token) {
            if (!range.keys.holds(token.key())) return;
            const uint32_t slot = atomicAdd(&shared.finalist_count, 1u);
            shared.finalists[slot] = {token.key(), weight_of(token)};
        });
        __syncthreads();

        const uint32_t count = shared.finalist_count;
        if (threadIdx.x < count) {
            const Finalist finalist = shared.finalists[threadIdx.x];
            for (uint32_t i = 0; i < count; ++i) {
                const Finalist other = shared.finalists[i];
                if (other.key < finalist.key) before = before + Tally{1, other.weight};
            }
            const Tally tally = {1, finalist.weight};
            if (target.is_in(before, tally)) shared.found = {uint32_t(finalist.key), before, tally};
        }
        __syncthreads();
        return shared.found;
    }
};

}  // namespace rocprim_shim::sampling
