// Sorts 64-bit keys in fewer radix passes. It skips bits that are the same in every key; and where a sample
// shows that the high bits tell most keys apart, it sorts by those and then finishes the runs that they
// leave. The sample decides only the speed. The host chooses the passes, so it waits for the device.
#include "job.hpp"
#include "kernels/columns.hpp"
#include "kernels/plan.hpp"
#include "kernels/prefix_runs.hpp"
#include "src/algorithms.hpp"
#include "thresholds.hpp"

#include <cmath>

namespace rocprim_shim::sorting {
namespace {

using namespace kernels;

constexpr unsigned pass_bits = 8;
unsigned passes(Bits bits) { return unsigned(divide_up(bits.end - bits.begin, pass_bits)); }

// A sample of 8 sqrt(n) keys has about 32 collisions for each other key in a key's run. At 24, finishing the
// runs takes less than a pass; and at most 1% of the keys can hide in long runs.
constexpr double sample_per_root = 8;
constexpr uint32_t most_collisions = 24;

struct Survey {
    // The bits in which some keys differ.
    unsigned long long varying;
    // Neighbours in the sorted sample, by how many low bits must go for them to be equal.
    uint32_t neighbours[65];

    Bits varying_bits() const {
        if (!varying) return {0, 0};
        return {unsigned(__builtin_ctzll(varying)), 64 - unsigned(__builtin_clzll(varying))};
    }
    uint32_t collisions(unsigned begin_bit) const {
        uint32_t sum = 0;
        for (unsigned bits = 0; bits <= begin_bit; ++bits) sum += neighbours[bits];
        return sum;
    }
};

// Keys at distinct, scattered places. A sample spaced evenly would miss the runs in keys that are in order.
struct LoadSample {
    const uint64_t* keys;
    size_t len;

    // Each step permutes the numbers of `bits` bits, so stepping until one is in range permutes the range.
    __device__ uint64_t operator()(size_t i) const {
        const unsigned bits = 64 - unsigned(__clzll(static_cast<long long>(len - 1)));
        do {
            for (unsigned round = 0; round < 3; ++round) {
                i = (i * 0x9E3779B97F4A7C15 + 0xBF58476D1CE4E5B9) & (~uint64_t(0) >> (64 - bits));
                i ^= i >> (bits + 1) / 2;
            }
        } while (i >= len);
        return keys[i];
    }
};

struct CountNeighbours {
    Ranks<uint64_t> ranks;
    const uint64_t* sorted;
    size_t len;
    Survey* survey;

    __device__ void operator()() const {
        __shared__ uint32_t counts[65];
        if (threadIdx.x < 65) counts[threadIdx.x] = 0;
        __syncthreads();
        const size_t i = blockIdx.x * block_threads + threadIdx.x + 1;
        if (i < len)
            atomicAdd(&counts[64 - __clzll(static_cast<long long>(ranks.exact(sorted[i - 1]) ^
                                                                  ranks.exact(sorted[i])))],
                      1u);
        __syncthreads();
        if (threadIdx.x < 65 && counts[threadIdx.x])
            atomicAdd(&survey->neighbours[threadIdx.x], counts[threadIdx.x]);
    }
};

struct FindVarying {
    static constexpr size_t unroll = 8, tile = unroll * block_threads, most_blocks = 4096;
    const uint64_t* keys;
    size_t len;
    Survey* survey;

    static void run(Call& call, const uint64_t* keys, size_t len, Survey* survey) {
        call.launch(lesser(divide_up(len, tile), size_t(most_blocks)), FindVarying{keys, len, survey});
    }

    __device__ void operator()() const {
        const uint64_t first = keys[0];
        uint64_t varying = 0;
        for (size_t i = blockIdx.x * tile + threadIdx.x; i < len; i += gridDim.x * tile) {
#pragma unroll
            for (unsigned k = 0; k < unroll; ++k)
                varying |= keys[lesser(i + k * block_threads, len - 1)] ^ first;
        }
        varying = block_reduce(varying, [](uint64_t a, uint64_t b) { return a | b; });
        if (threadIdx.x == 0) atomicOr(&survey->varying, static_cast<unsigned long long>(varying));
    }
};

// The bits that order the keys, and those to sort by.
struct Choice {
    Bits used, sorted;
};

Choice choose_bits(Call& call, const Job& job, bool may_leave_runs) {
    const Call::Scope scope(call);
    const auto* keys = reinterpret_cast<const uint64_t*>(job.keys.input);
    const size_t len = lesser(size_t(sample_per_root * std::sqrt(double(job.len))), job.len);
    uint64_t* sample = call.take<uint64_t>(len);
    Survey* on_device = call.take<Survey>(1);
    call.set(on_device, 0, sizeof(Survey));
    map(call, len, LoadSample{keys, job.len}, StoreTo<uint64_t>{sample});
    FindVarying::run(call, sample, len, on_device);
    if (may_leave_runs) {
        Job sampled = job.part(0, len);
        sampled.method = ROCPRIM_SHIM_METHOD_MERGE, sampled.keys = Column::of({sample, sample, nullptr}, 8),
        sampled.values = {};
        sort(call, sampled);
        call.launch(divide_up(len, block_threads),
                    CountNeighbours{job.ranks<uint64_t>(), sample, len, on_device});
    }
    Survey survey = {};
    call.copy_and_wait(&survey, on_device, sizeof survey, GPU(MemcpyDeviceToHost));

    Bits used = job.bits;
    if (job.cell().kind != Kind::Float && passes(survey.varying_bits()) < passes(used)) {
        FindVarying::run(call, keys, job.len, on_device);
        call.copy_and_wait(&survey, on_device, sizeof survey, GPU(MemcpyDeviceToHost));
        if (passes(survey.varying_bits()) < passes(used)) used = survey.varying_bits();
    }
    for (unsigned width = pass_bits; may_leave_runs && width < used.end - used.begin; width += pass_bits)
        if (survey.collisions(used.end - width) <= most_collisions)
            return {used, {used.end - width, used.end}};
    return {used, used};
}

// The scratch of `algorithm(call)`.
template <class Algorithm>
size_t measure(const Call& call, Algorithm algorithm) {
    Call rehearsal = Call::to_rehearse(call.stream());
    algorithm(rehearsal);
    return rehearsal.peak();
}

// The runs that are left, as a job in place.
struct Leftovers {
    Job job;
    rocprim_shim_plan plan;
    PrefixRuns runs;
    uint32_t* totals;

    Leftovers(Call& call, const Job& whole) : job(whole) {
        const size_t slots = divide_up(job.len, PrefixRuns::tile) * PrefixRuns::tile_slots;
        runs = {job.ranks<uint64_t>(),
                0,
                reinterpret_cast<uint64_t*>(job.keys.output),
                job.values,
                uint32_t(job.len),
                call.take<uint32_t>(slots),
                call.take<uint32_t>(slots)};
        totals = call.take<uint32_t>(bin_count);
        // A rehearsal keeps this: no runs make more pieces than ones that are just over a tile.
        plan = {{}, call.take<Entry>(slots + job.len / tile_len)};
        plan.bins.entries[tile_bits + 1] = 2 * pieces_of(uint32_t(job.len));
        job.keys.input = job.keys.output, job.values.input = job.values.output, job.plan = &plan;
        job.segments = {{slots, runs.begins, runs.ends, 0, job.len, job.len, job.len}};
    }
};

void finish_runs(Call& call, const Job& job, unsigned shift) {
    const Call::Scope scope(call);
    Leftovers left(call, job);
    const Segments& slots = left.job.segments;
    left.runs.shift = shift;
    call.set(left.runs.begins, 0xFF, slots.count * sizeof(uint32_t));
    launch(call, divide_up(job.len, PrefixRuns::tile), SortShortRuns{{}, left.runs});
    for_each(call, slots.count, FindRunEnd{left.runs});
    count_bins(call, slots.begins, slots.ends, slots.count, left.totals);
    call.copy_and_wait(&left.plan.bins, left.totals, sizeof left.plan.bins, GPU(MemcpyDeviceToHost));
    fill_plan(call, slots, left.plan);
    sort_by_network(call, left.job);
}

}  // namespace

bool sort_by_prefix(Call& call, const Job& job, bool may_leave_runs) {
    const bool is_float = job.cell().kind == Kind::Float;
    // Finishing the runs takes scratch in proportion to the data, which a spare is there to avoid.
    may_leave_runs &=
        !job.keys.spare && job.len <= segment_limit && (!is_float || vendor::sorts_floats_by_prefix);
    if (!any_built(8) || job.keys.size != 8 || !job.whole() || !job.all_bits() ||
        !has_base_cell(job.cell().base()) || (is_float && !may_leave_runs))
        return false;

    const auto sort_by = [&](Call& on, Bits bits) {
        const Call::Scope scope(on);
        Job by_bits = job;
        by_bits.bits = bits;
        bits.begin == bits.end ? job.copy_input(on) : vendor_radix(on, by_bits);
    };
    if (call.rehearsal()) {
        choose_bits(call, job, may_leave_runs);
        if (may_leave_runs) finish_runs(call, job, 0);
    }
    // The vendors do not promise that fewer bits need no more scratch.
    const auto needs = [&](Bits bits) { return measure(call, [&](Call& on) { sort_by(on, bits); }); };
    const bool may_wait = !call.rehearsal() && !is_capturing(call.stream());
    Choice choice = may_wait ? choose_bits(call, job, may_leave_runs) : Choice{job.bits, job.bits};
    if (needs(choice.sorted) > needs(job.bits)) choice = {job.bits, job.bits};
    sort_by(call, choice.sorted);
    if (choice.sorted.begin != choice.used.begin) finish_runs(call, job, choice.sorted.begin);
    return true;
}

}  // namespace rocprim_shim::sorting
