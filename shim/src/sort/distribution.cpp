// The distribution sort of 32-bit and 64-bit keys. device/sort/distribution/work.hpp describes it.
//
// The host queues every level that any data could need. The kernels of a level with no buckets return at
// once.
#include <utility>

#include "device/sort/distribution/count.hpp"
#include "device/sort/distribution/leaves.hpp"
#include "device/sort/distribution/plan.hpp"
#include "device/sort/distribution/split.hpp"
#include "device/sort/distribution/start.hpp"
#include "devices.hpp"
#include "host/launch.hpp"
#include "job.hpp"

namespace rocprim_shim {
namespace distribution {
namespace {

template <class Code>
class Sort {
public:
    Sort(Call& call, const SortJob& job) : call_(call), job_(job) {
        if (has_buckets()) job_.take_spares(call);
        totals_ = call.take<Totals>(1);
        for (Level<Code>* level : {&pass_.level, &next_level_}) {
            level->buckets = call.take<Bucket<Code>>(max_buckets());
            level->tiles = call.take<Range>(max_tiles());
        }
        pass_.level.size = &totals_->levels[0];
        next_level_.size = &totals_->levels[1];
        leaves_ = {&totals_->leaves, call.take<Range>(max_leaves())};

        pass_.order = job.order<Code>();
        pass_.keys = job_.keys;
        pass_.counts.groups = uint32_t(lesser(max_tiles() + 1, tuning::distribution_max_groups));
        pass_.counts.before_tile = call.take<uint32_t>((max_tiles() + 1) * digit_count);
        pass_.counts.before_group = call.take<uint32_t>(pass_.counts.groups * digit_count);
        pass_.counts.bucket_offsets = call.take<uint32_t>(max_buckets() * digit_count);
    }

    void queue() {
        call_.set(totals_, 0, sizeof(Totals));
        if (job_.is_whole() && has_buckets()) {
            start_whole();
            queue_level<true>();
        } else {
            launch(call_, divide_up(job_.segments.count, block_threads),
                   StartSegments<Code>{job_.segments, pass_.level, leaves_});
        }
        if (has_buckets())
            for (unsigned level = 0; level < range_levels<Code>; ++level) queue_level<false>();
        launch(call_, leaf_blocks(),
               SortLeaves<Code>{pass_.order, job_.keys, job_.values, ties_differ(), leaves_});
    }

private:
    // What starts at 0. The last level lists no buckets, but has a size to list them in.
    struct Totals {
        LevelSize levels[range_levels<Code> + 2];
        uint32_t leaves;
        Sample<Code> sample;
    };

    // A bucket is longer than a leaf.
    bool has_buckets() const { return job_.segments.longest > leaf_len<Code>; }
    size_t max_buckets() const { return has_buckets() ? job_.len / leaf_len<Code> : 0; }
    size_t max_tiles() const { return has_buckets() ? job_.len / tile_len<Code> + max_buckets() : 0; }

    // Two leaves in a row of one bucket are together longer than a leaf, and a run of equal keys has at most
    // one leaf that is not full. One more may come before each long part, and at the end of each bucket.
    size_t max_leaves() const {
        const size_t levels = range_levels<Code> + 1;
        return job_.segments.count + (2 + 2 * levels) * (max_buckets() + 1);
    }

    bool ties_differ() const { return job_.values.size != 0 || !job_.uses_all_bits(); }

    // A block for each tile at the levels that most data needs. At the others, that many blocks would take
    // long to find that they have nothing to do.
    size_t split_blocks() const {
        const bool is_usual_level =
            size_t(pass_.level.size - totals_->levels) < tuning::distribution_usual_levels;
        const size_t likely_tiles = lesser(job_.len / tile_len<Code> + digit_count, max_tiles());
        return divide_up(likely_tiles, is_usual_level ? 1 : tuning::distribution_deep_tiles_per_block);
    }

    size_t leaf_blocks() const {
        const size_t likely_leaves = max_buckets() * tuning::distribution_leaf_blocks_per_100_full / 100;
        const size_t blocks = greater(job_.segments.count, likely_leaves);
        return lesser(blocks, lesser(max_leaves(), max_grid_threads / leaf_threads<Code>));
    }

    void start_whole() {
        using Sampler = SampleCells<Code>;
        size_t blocks = tuning::distribution_sample_max_blocks;
        while (blocks > 1 &&
               blocks * Sampler::keys_per_block * tuning::distribution_keys_per_sample > job_.len)
            blocks /= 2;
        const auto len = uint32_t(job_.len);
        const auto* keys = reinterpret_cast<const Code*>(job_.keys.input);
        Cell* const cells = call_.take<Cell>(cell_count);
        launch(call_, blocks, Sampler{pass_.order, keys, len, &totals_->sample});
        const auto sample_len = uint32_t(blocks * Sampler::keys_per_block);
        launch(call_, 1,
               StartWhole<Code>{&totals_->sample, sample_len, len, cells, pass_.level, next_level_});
        pass_.cells = cells;
    }

    template <bool IsSampled>
    void queue_level() {
        launch(call_, pass_.counts.groups, CountDigits<Code, IsSampled>{pass_});
        launch(call_, digit_count, SumGroups{pass_.level.size, pass_.counts});
        launch(call_, lesser(max_buckets(), tuning::distribution_plan_max_blocks),
               PlanSplits<Code, IsSampled>{pass_, next_level_, leaves_});
        launch(call_, split_blocks(), SplitTiles<Code, IsSampled>{pass_, job_.values, ties_differ()});
        std::swap(pass_.level, next_level_);
        next_level_.size = pass_.level.size + 1;
    }

    Call& call_;
    SortJob job_;
    Totals* totals_;
    Pass<Code> pass_ = {};
    Level<Code> next_level_ = {};
    Leaves leaves_;
};

}  // namespace
}  // namespace distribution

bool sort_by_distribution(Call& call, const SortJob& job) {
    if (job.key.size < 4 || job.len > segment_limit) return false;
    // The split needs the most, and as much for either size of key.
    using Split = distribution::SplitTiles<uint32_t, true>;
    if (Split::shared_bytes > vendor::max_shared_bytes()) return false;
    if (job.has_gaps()) job.copy_input_to_output(call);
    with_key_code(job.key.size, [&](auto code) { distribution::Sort<decltype(code)>(call, job).queue(); });
    return true;
}

}  // namespace rocprim_shim
