// The host side of the distribution sort, for 32-bit and 64-bit keys. device/sort/distribution/work.hpp
// describes the sort and defines its terms.
//
// The host queues every level that any data could need. The kernels of a level with no buckets return
// at once.
#include "device/sort/distribution/leaves.hpp"
#include "device/sort/distribution/plan.hpp"
#include "device/sort/distribution/split.hpp"
#include "device/sort/distribution/start.hpp"
#include "device/sort/distribution/tuning.hpp"
#include "devices.hpp"
#include "host/launch.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {
namespace distribution {
namespace {

template <class Code>
class Sort {
public:
    Sort(Call& call, const SortJob& job) : call_(call), job_(job) {
        totals_ = call.take<Totals>(1);
        leaves_ = call.take<Piece>(max_leaves());
        if (!has_buckets()) return;
        job_.take_spares(call);
        verdicts_ = take_order_verdicts(call, job);
        sampled_ = {call.take<Code>(ranked_len()), ranked_len()};
        for (Group<Code>*& groups : groups_) groups = call.take<Group<Code>>(capacities().groups());
        tiles_ = call.take<Tile<Code>>(capacities().pieces());
        const size_t row_count = job.len / Bucket<Code>::positions_per_row;
        rows_ = call.take<TileRow<Code>>(row_count);
        fragments_ = call.take<Fragment>(row_count * digit_count);
        tallies_ = call.take<GroupTally<Code>>(job.len / Bucket<Code>::positions_per_group);
    }

    void queue() {
        call_.set(totals_, 0, sizeof(Totals));
        list_segments();
        if (!has_buckets() || !job_.segments.are_rows())
            sort_leaves(short_segments(), job_.keys, job_.values, job_.segments.count);
        if (!has_buckets()) return;

        launch(call_, plan_blocks(0),
               ListFirstTiles<Code>{groups(0), tiles(0), verdicts_, ordered_columns(job_), sampled_,
                                    &totals_->sample});
        for (unsigned level = 0; level < levels; ++level) {
            split(level);
            plan(level);
            if (!writes_output(level)) sort_leaves_in_spare(level);
        }
        if (!writes_output(levels - 1)) return;
        // The last level left its leaves in the output. One more split moves them to the spare.
        split(levels);
        sort_leaves_in_spare(levels);
    }

private:
    static constexpr unsigned levels = 1 + range_levels<Code>;

    // The device memory that must start at 0: the lengths of the lists, and the sample.
    struct Totals {
        uint32_t short_segments;
        uint32_t groups[levels + 1];
        uint32_t tiles[levels + 1];
        uint32_t leaves[levels + 1];
        Sample<Code> sample;
    };

    bool has_buckets() const { return job_.segments.longest > leaf_len<Code>; }
    Capacities<Code> capacities() const { return {has_buckets() ? job_.len : 0}; }

    // The list of leaves holds either the short segments, or the leaves of two levels, which one launch
    // sorts. `Capacities` bounds the pieces of one level.
    size_t max_leaves() const { return greater(job_.segments.count, 2 * capacities().pieces()); }

    bool ties_differ() const { return job_.values.size != 0 || !job_.uses_all_bits(); }

    // The level at which evenly spread keys become leaves.
    unsigned expected_last_level() const {
        const size_t expected_leaf_len = leaf_len<Code> * tuning::distribution_expected_leaf_fill / 100;
        size_t part_len = job_.segments.mean_len() / digit_count;
        unsigned level = 0;
        for (; part_len > expected_leaf_len; part_len /= digit_count) ++level;
        return level;
    }

    // The mean length of the expected last level's parts, if the first level uses all its digits.
    size_t expected_part_len() const {
        return job_.segments.mean_len() >> (digit_bits * (expected_last_level() + 1));
    }

    // The first level's digits with which each of those parts grows to fill a leaf. Fewer digits also make
    // the first level's fragments longer.
    uint32_t digits_to_fill_leaves() const {
        const size_t wanted_len = leaf_len<Code> * tuning::distribution_wanted_leaf_fill / 100;
        const size_t digits = divide_up(digit_count * expected_part_len(), wanted_len);
        return uint32_t(greater(lesser<size_t>(digits, digit_count), tuning::distribution_least_digits));
    }

    // Uneven keys would overfill such leaves. So they take fewer digits only if their parts are over half a
    // leaf. Such parts cannot be joined, and would leave each leaf partly empty.
    FirstDigitCounts first_digit_counts() const {
        const uint32_t to_fill = digits_to_fill_leaves();
        const uint32_t for_any = 2 * expected_part_len() > leaf_len<Code> ? to_fill : digit_count;
        return {for_any, job_.is_whole() && expected_last_level() != 0 ? to_fill : for_any};
    }

    // Whether a level's split writes to the output, and not to the spare. The expected last level writes to
    // the spare, so that its leaves need not be moved before they are sorted.
    bool writes_output(unsigned level) const { return (level + expected_last_level()) % 2 == 1; }

    // A level's lists. If a level writes to the output, its leaves are sorted with those of the next level.
    List<Group<Code>> groups(unsigned level) const {
        return {&totals_->groups[level], groups_[level % 2], uint32_t(capacities().groups())};
    }
    List<Tile<Code>> tiles(unsigned level) const {
        return {&totals_->tiles[level], tiles_, uint32_t(capacities().pieces())};
    }
    List<Piece> leaves(unsigned level) const {
        return {&totals_->leaves[writes_output(level) ? level + 1 : level], leaves_, uint32_t(max_leaves())};
    }

    // The short segments are sorted before the first level, so their list can share `leaves_` with
    // the levels.
    List<Piece> short_segments() const { return {&totals_->short_segments, leaves_, uint32_t(max_leaves())}; }

    size_t blocks_at(unsigned level, size_t likely_count) const {
        const bool is_expected = level <= expected_last_level();
        return is_expected
                   ? likely_count
                   : lesser(likely_count, tuning::distribution_unexpected_blocks_per_unit * compute_units());
    }

    size_t plan_blocks(unsigned level) const {
        return blocks_at(level, lesser(capacities().groups(),
                                       tuning::distribution_plan_blocks_per_unit * compute_units()));
    }

    static uint32_t prefetch_distance() {
        return uint32_t(tuning::distribution_prefetch_pieces_per_unit * compute_units());
    }

    // The greatest power of two that is at most one in `keys_per_sample` of the keys, within `least..=most`.
    // Both ends are powers of two.
    uint32_t share_of_keys(size_t keys_per_sample, size_t least, size_t most) const {
        size_t len = most;
        while (len > least && len * keys_per_sample > job_.len) len /= 2;
        return uint32_t(len);
    }

    uint32_t sample_len() const {
        using Sampler = SampleCells<Code>;
        return share_of_keys(tuning::distribution_keys_per_sample, Sampler::keys_per_block,
                             Sampler::most_keys);
    }

    // The sampled keys from which splitters are taken.
    uint32_t ranked_len() const {
        return lesser(sample_len(),
                      share_of_keys(tuning::distribution_keys_per_ranked, tuning::distribution_least_ranked,
                                    tuning::distribution_most_ranked));
    }

    void take_sample() {
        using Sampler = SampleCells<Code>;
        const auto* keys = reinterpret_cast<const Code*>(job_.keys.input);
        launch(call_, sample_len() / Sampler::keys_per_block + verdicts_.blocks(),
               Sampler{job_.order<Code>(), keys, job_.segments, &totals_->sample, sampled_, verdicts_});
    }

    void list_segments() {
        ListSegments<Code> kernel = {
            job_.segments, nullptr,          0,        job_.key.kind == Kind::Float, first_digit_counts(),
            groups(0),     short_segments(), verdicts_};
        if (has_buckets()) {
            take_sample();
            kernel.sample_len = sample_len();
            kernel.sample = &totals_->sample;
        }
        launch(call_, divide_up(job_.segments.count, block_threads), kernel);
    }

    // A column whose `input` is the buffer that this level's split reads, and whose `output` is the buffer
    // that the split writes.
    Column column_at(unsigned level, const Column& column) const {
        char* const written = writes_output(level) ? column.output : column.spare;
        const char* const other = writes_output(level) ? column.spare : column.output;
        return Column::of(level == 0 ? column.input : other, written, nullptr, column.size);
    }

    void split(unsigned level) {
        if (level == 0)
            launch_split<true>(level);
        else
            launch_split<false>(level);
    }

    template <bool IsFirst>
    void launch_split(unsigned level) {
        const size_t likely_tiles = lesser(job_.len / tile_len<Code> + digit_count, capacities().pieces());
        launch(call_, blocks_at(level, likely_tiles),
               SplitTiles<Code, IsFirst>{job_.order<Code>(), column_at(level, job_.keys),
                                         column_at(level, job_.values), ties_differ(), prefetch_distance(),
                                         tiles(level), fragments_, &totals_->sample, rows_});
    }

    void plan(unsigned level) {
        launch(call_, plan_blocks(level), TallyGroups<Code>{groups(level), rows_, tallies_});
        const Sample<Code>* const sample = level == 0 ? &totals_->sample : nullptr;
        const NextWork<Code> next = {writes_output(level), groups(level + 1), tiles(level + 1),
                                     leaves(level)};
        launch(call_, plan_blocks(level),
               PlanParts<Code>{groups(level), rows_, tallies_, sample, fragments_, next});
    }

    // Sorts a level's leaves from the spare to the output. The next level's split uses the same two buffers.
    void sort_leaves_in_spare(unsigned level) {
        const size_t full_leaves = job_.len / leaf_len<Code>;
        const size_t likely_leaves = full_leaves * tuning::distribution_leaf_blocks_per_100_full / 100;
        sort_leaves(leaves(level), column_at(level + 1, job_.keys), column_at(level + 1, job_.values),
                    blocks_at(level, likely_leaves));
    }

    void sort_leaves(List<Piece> list, const Column& keys, const Column& values, size_t blocks) {
        launch(call_, lesser(blocks, max_grid_threads / leaf_threads<Code>),
               SortLeaves<Code>{job_.order<Code>(), keys, values, ties_differ(), job_.discards_keys, list,
                                fragments_, prefetch_distance()});
    }

    Call& call_;
    SortJob job_;
    Totals* totals_;
    Piece* leaves_;
    // These are null if there are no buckets.
    OrderVerdicts verdicts_ = {};
    SampledRanks<Code> sampled_ = {};
    Group<Code>* groups_[2] = {};
    Tile<Code>* tiles_ = nullptr;
    TileRow<Code>* rows_ = nullptr;
    Fragment* fragments_ = nullptr;
    GroupTally<Code>* tallies_ = nullptr;
};

}  // namespace
}  // namespace distribution

// The first level's split needs the most shared memory, and needs about as much for either size of key.
bool distribution_fits_gpu() {
    return distribution::SplitTiles<uint32_t, true>::shared_bytes <= vendor::max_shared_bytes();
}

static bool distribution_applies(const SortJob& job) {
    return job.key.size >= 4 && job.len <= segment_limit && distribution_fits_gpu();
}

bool distribution_splits(const SortJob& job) {
    const size_t leaf_len =
        job.key.size == 8 ? distribution::leaf_len<uint64_t> : distribution::leaf_len<uint32_t>;
    return distribution_applies(job) && job.segments.longest > leaf_len;
}

bool sort_by_distribution(Call& call, const SortJob& job) {
    if (!distribution_applies(job)) return false;
    if (job.has_gaps()) job.copy_input_to_output(call);
    with_key_code(job.key.size, [&](auto code) { distribution::Sort<decltype(code)>(call, job).queue(); });
    return true;
}

}  // namespace rocprim_shim
