// Sorts 64-bit keys in fewer radix passes.
//
// 1. A survey finds the bits at either end that are the same in every key, which integers can skip. From a
//    sample, it also finds the shortest prefix of the other bits that tells most keys apart.
// 2. The vendor's radix sort orders the keys by that prefix.
// 3. Our kernels sort each run of keys with equal prefixes.
//
// The sample decides only the speed. The host chooses the passes, so it waits for the device.
#include <cmath>

#include "device/core/access.hpp"
#include "device/sort/prefix_runs.hpp"
#include "device/sort/prefix_survey.hpp"
#include "host/launch.hpp"
#include "job.hpp"
#include "src/plan.hpp"

namespace rocprim_shim {
namespace {

struct BitChoice {
    // The bits that order the keys.
    BitRange significant;
    // The highest of those, which the radix sort takes.
    BitRange prefix;

    static BitChoice all_of(BitRange bits) { return {bits, bits}; }
    bool leaves_runs() const { return prefix.begin != significant.begin; }
};

size_t radix_passes(BitRange bits) { return divide_up(bits.width(), tuning::vendor_pass_bits); }

// From the lowest bit that varies to the highest.
BitRange varying_range(const KeySurvey& survey) {
    if (survey.varying_bits == 0) return {0, 0};
    const auto begin = unsigned(__builtin_ctzll(survey.varying_bits));
    const auto end = unsigned(64 - __builtin_clzll(survey.varying_bits));
    return {begin, end};
}

// The neighbours in the sorted sample that have the same bits from `begin_bit` up.
uint32_t collisions(const KeySurvey& survey, unsigned begin_bit) {
    uint32_t sum = 0;
    for (unsigned dropped = 0; dropped <= begin_bit; ++dropped) sum += survey.neighbours[dropped];
    return sum;
}

// The fewest whole passes, from the top of `significant`, that leave few collisions in the sample.
BitRange shortest_prefix(const KeySurvey& survey, BitRange significant) {
    constexpr unsigned step = tuning::vendor_pass_bits;
    for (unsigned width = step; width < significant.width(); width += step) {
        const BitRange prefix = {significant.end - width, significant.end};
        if (collisions(survey, prefix.begin) <= tuning::prefix_max_collisions) return prefix;
    }
    return significant;
}

void find_varying_bits(Call& call, const uint64_t* keys, size_t len, KeySurvey* survey) {
    const size_t blocks = blocks_for(len, FindVaryingBits::tile, tuning::varying_bits_max_blocks);
    launch(call, blocks, FindVaryingBits{keys, len, survey});
}

// Sorts the sample in place, and compares its neighbours.
void count_neighbours(Call& call, const SortJob& job, uint64_t* sample, size_t len, KeySurvey* survey) {
    SortJob sample_job = job.part(0, len);
    sample_job.method = ROCPRIM_SHIM_METHOD_MERGE;
    sample_job.keys = Column::in_place(sample, sizeof *sample);
    sample_job.values = {};
    sort(call, sample_job);
    launch(call, divide_up(len, block_threads), CountNeighbours{job.order<uint64_t>(), sample, len, survey});
}

// The host waits for one or two downloads of the survey.
BitChoice choose_bits(Call& call, const SortJob& job, bool may_leave_runs) {
    const Call::Scope scope(call);
    const auto* keys = reinterpret_cast<const uint64_t*>(job.keys.input);
    const auto wanted_len = size_t(tuning::prefix_sample_per_root * std::sqrt(double(job.len)));
    const size_t sample_len = lesser(wanted_len, job.len);
    uint64_t* sample = call.take<uint64_t>(sample_len);
    KeySurvey* device_survey = call.take<KeySurvey>(1);

    call.set(device_survey, 0, sizeof(KeySurvey));
    map(call, sample_len, LoadSample{keys, job.len}, StoreTo<uint64_t>{sample});
    find_varying_bits(call, sample, sample_len, device_survey);
    if (may_leave_runs) count_neighbours(call, job, sample, sample_len, device_survey);
    KeySurvey survey = {};
    call.download(&survey, device_survey, sizeof survey);

    // Only all the keys can prove that a bit never varies, so they are read if the sample gives hope of that.
    const auto spares_a_pass = [&] { return radix_passes(varying_range(survey)) < radix_passes(job.bits); };
    BitRange significant = job.bits;
    if (job.key.kind != Kind::Float && spares_a_pass()) {
        find_varying_bits(call, keys, job.len, device_survey);
        call.download(&survey, device_survey, sizeof survey);
        if (spares_a_pass()) significant = varying_range(survey);
    }
    return {significant, may_leave_runs ? shortest_prefix(survey, significant) : significant};
}

void radix_sort_by(Call& call, SortJob job, BitRange bits) {
    const Call::Scope scope(call);
    job.bits = bits;
    if (bits.width() == 0)
        job.copy_input_to_output(call);
    else
        vendor_radix_sort(call, job);
}

size_t scratch_to_sort_by(const Call& call, const SortJob& job, BitRange bits) {
    Call rehearsal = Call::to_rehearse(call.stream());
    radix_sort_by(rehearsal, job, bits);
    return rehearsal.peak();
}

// Sorts the runs that the listed segments are. Waits for the sizes of their bins.
void sort_listed_runs(Call& call, SortJob job, const Segments& listed) {
    BinSizes* device_bins = call.take<BinSizes>(1);
    rocprim_shim_plan plan = {{}, call.take<PlanEntry>(listed.count + job.len / sort_tile)};
    // In a rehearsal `download` does nothing, and this worst case stays. It is runs that are just over a tile
    // long, which have two entries for each tile of the data.
    plan.bins.entries[sort_tile_bits + 1] = 2 * tiles_in(uint32_t(job.len));
    count_bins(call, listed.begins, listed.ends, listed.count, device_bins);
    call.download(&plan.bins, device_bins, sizeof plan.bins);
    fill_plan(call, listed, plan);

    job.keys.input = job.keys.output;
    job.values.input = job.values.output;
    job.segments = listed;
    job.plan = &plan;
    // It takes any job that has a plan and 32-bit offsets.
    sort_by_network(call, job);
}

// Finishes a sort whose output is in order of the bits from `prefix_begin` up. Waits.
void sort_runs(Call& call, const SortJob& job, unsigned prefix_begin) {
    const Call::Scope scope(call);
    const size_t tiles = divide_up(job.len, PrefixRuns::tile);
    const size_t slots = tiles * PrefixRuns::slots_per_tile;
    PrefixRuns runs = {};
    runs.order = job.order<uint64_t>();
    runs.shift = prefix_begin;
    runs.keys = reinterpret_cast<uint64_t*>(job.keys.output);
    runs.values = job.values;
    runs.len = uint32_t(job.len);
    runs.begins = call.take<uint32_t>(slots);
    runs.ends = call.take<uint32_t>(slots);

    call.set(runs.begins, 0xFF, slots * sizeof(uint32_t));
    launch(call, tiles, SortShortRuns{runs});
    for_each(call, slots, FindRunEnd{runs});
    sort_listed_runs(call, job, Segments::made_on_device(slots, runs.begins, runs.ends, job.len));
}

}  // namespace

bool sort_by_prefix(Call& call, const SortJob& job, bool may_leave_runs) {
    if (!any_built(8) || job.key.size != 8 || !job.is_whole() || !job.uses_all_bits()) return false;
    if (!has_radix_sort(job.variant().base())) return false;
    const bool is_float = job.key.kind == Kind::Float;
    if (is_float && !vendor::sorts_floats_by_prefix) return false;
    // Sorting the runs needs 32-bit offsets. It also needs a copy of the data, which a spare is there to
    // avoid.
    if (job.keys.spare || job.len > segment_limit) may_leave_runs = false;
    // No bit of a float is skipped, so that would leave nothing to gain.
    if (is_float && !may_leave_runs) return false;

    // A graph cannot wait, so under capture this choice stays.
    BitChoice choice = BitChoice::all_of(job.bits);
    if (call.rehearsal()) {
        // It has no data to choose by, so it counts the scratch of every step.
        choose_bits(call, job, may_leave_runs);
        if (may_leave_runs) sort_runs(call, job, 0);
    } else if (!is_capturing(call.stream())) {
        const BitChoice surveyed = choose_bits(call, job, may_leave_runs);
        // The vendors do not promise that fewer bits need no more scratch.
        if (scratch_to_sort_by(call, job, surveyed.prefix) <= scratch_to_sort_by(call, job, job.bits))
            choice = surveyed;
    }
    radix_sort_by(call, job, choice.prefix);
    if (choice.leaves_runs()) sort_runs(call, job, choice.prefix.begin);
    return true;
}

}  // namespace rocprim_shim
