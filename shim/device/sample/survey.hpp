// Computes: the sampler's two passes over a whole row. The first pass finds the greatest logit of each chunk
//   of 32 logits, and of the row. The second pass tallies the tokens in a histogram by distance, which
//   rules.hpp defines.
// Method: a block reads a slice of the row in vectors. Where the rows are few, each pass is a kernel with a
//   block for each slice. Otherwise the kernel of pick.hpp makes both passes itself.
// Shared memory: a `Histogram`, and the memory of the block reductions.
// Barriers: one after the histogram is cleared, and one after it is filled.
#pragma once
#include "device/block/collectives.hpp"
#include "device/block/long_segments.hpp"
#include "device/core/kernel.hpp"
#include "device/core/segments.hpp"
#include "device/core/vectors.hpp"
#include "device/sample/rules.hpp"
#include "device/sample/tuning.hpp"

namespace rocprim_shim::sampling {

constexpr unsigned threads = tuning::sample_threads;
constexpr unsigned chunk_len = 32;

// A bin spans a distance of 1/32, so the weight halves every 32 bins. The last bin also takes all
// greater distances.
constexpr unsigned bin_count = 1024;
constexpr unsigned bin_shift = distance_bits - 5;
__device__ inline uint32_t bin_at(uint32_t distance) { return lesser(distance >> bin_shift, bin_count - 1); }

__device__ inline float minus_infinity() { return bit_cast<float>(0xFF800000u); }

// An atomic add to a 64-bit sum in shared memory, which is kept as two 32-bit words. NVIDIA has no 64-bit
// atomic add there.
__device__ inline void add_to_halves(uint32_t& low, uint32_t& high, uint64_t amount) {
    const uint64_t sum = amount + atomicAdd(&low, uint32_t(amount));
    const auto carry = uint32_t(sum >> 32);
    if (carry != 0) atomicAdd(&high, carry);
}

// A `Tally` for each bin, in shared memory.
struct Histogram {
    uint32_t counts[bin_count];
    uint32_t low_weights[bin_count];
    uint32_t high_weights[bin_count];

    __device__ void set(unsigned bin, Tally tally) {
        counts[bin] = uint32_t(tally.tokens);
        low_weights[bin] = uint32_t(tally.weight);
        high_weights[bin] = uint32_t(tally.weight >> 32);
    }

    __device__ Tally get(unsigned bin) const {
        return {counts[bin], (uint64_t(high_weights[bin]) << 32) | low_weights[bin]};
    }

    __device__ void clear() {
        for (unsigned bin = threadIdx.x; bin < bin_count; bin += threads) set(bin, {});
    }

    __device__ void add(unsigned bin, uint32_t count, uint64_t weight) {
        atomicAdd(&counts[bin], count);
        add_to_halves(low_weights[bin], high_weights[bin], weight);
    }
};

// Sums a thread's consecutive tokens of one bin in registers, and adds them to the histogram when the bin
// changes. Atomics on one address are serialised, so equal logits would otherwise be slow.
struct PendingBin {
    Histogram& histogram;
    uint32_t bin = 0;
    uint32_t count = 0;
    uint64_t weight = 0;

    __device__ void add(uint32_t token_bin, uint64_t token_weight) {
        if (token_bin != bin) flush();
        bin = token_bin;
        count += 1;
        weight += token_weight;
    }

    __device__ void flush() {
        if (count != 0) histogram.add(bin, count, weight);
        count = 0;
        weight = 0;
    }
};

// The results of both passes over one row, in global memory, where the blocks of the row's slices combine
// them. `heavy_weight` is the total weight of the tokens that min-p keeps.
struct RowSurvey {
    AtomicU64 weights[bin_count];
    uint32_t counts[bin_count];
    AtomicU64 heavy_weight;
    float slice_maxima[tuning::sample_max_slices];
    uint32_t shortlist_progress;
};

// One row's logits, and the greatest logit of each chunk. Chunks count from the aligned address at or before
// the row.
template <class T>
struct Row {
    using W = Word<sizeof(T)>;
    static constexpr unsigned width = Vector<W>::width;
    static constexpr unsigned chunk_vectors = chunk_len / width;
    VectorView<W> logits;
    float* chunk_maxima;

    __device__ static float value_of(W bits) { return float(bit_cast<T>(bits)); }
    __device__ static W padding() { return bit_cast<W>(T(minus_infinity())); }
    __device__ uint32_t len() const { return uint32_t(logits.end - logits.begin); }
    __device__ uint32_t chunk_count() const { return uint32_t(divide_up(logits.end, chunk_len)); }

    // Calls `function(index, vector)` for the vectors of a slice. Every lane of a wave makes each call.
    template <unsigned Loads, class Function>
    __device__ void for_each_vector(uint32_t slice, uint32_t slices, Function function) const {
        const auto count = uint32_t(logits.vector_count());
        const uint32_t step = slices * threads;
#pragma unroll 1
        for (uint32_t first = slice * threads; first < count; first += Loads * step) {
            Vector<W> loaded[Loads];
            logits.load(loaded, first + threadIdx.x, step, padding());
#pragma unroll
            for (unsigned k = 0; k < Loads; ++k)
                if (first + k * step < count) function(first + k * step + threadIdx.x, loaded[k]);
        }
    }

    // The first pass. Writes the slice's chunk maxima, and returns the greatest logit of the slice. Every
    // thread of the block must call it.
    __device__ float find_maxima(uint32_t slice, uint32_t slices) const {
        float greatest = minus_infinity();
        const auto visit = [&](uint32_t index, const Vector<W>& vector) {
            float in_chunk = minus_infinity();
#pragma unroll
            for (unsigned j = 0; j < width; ++j) in_chunk = Greatest{}(in_chunk, value_of(vector[j]));
            in_chunk = warp_reduce(in_chunk, chunk_vectors, Greatest{});
            const uint32_t chunk = index / chunk_vectors;
            if (index % chunk_vectors == 0 && chunk < chunk_count()) chunk_maxima[chunk] = in_chunk;
            greatest = Greatest{}(greatest, in_chunk);
        };
        for_each_vector<tuning::sample_loads>(slice, slices, visit);
        return block_reduce<threads>(greatest, Greatest{});
    }

    // The second pass. Fills the histogram, and returns this thread's share of the weight that min-p keeps.
    // Every thread of the block must call it.
    __device__ uint64_t tally(uint32_t slice, uint32_t slices, const Rules& rules,
                              Histogram& histogram) const {
        histogram.clear();
        __syncthreads();
        PendingBin pending = {histogram};
        uint64_t heavy_weight = 0;
        const auto visit = [&](uint32_t /*index*/, const Vector<W>& vector) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j) {
                const float distance = rules.scale.distance(value_of(vector[j]));
                if (!(distance < rules.scale.limit)) continue;
                const uint64_t weight = rules.scale.weight(uint32_t(distance));
                pending.add(bin_at(uint32_t(distance)), weight);
                if (weight >= rules.least_weight) heavy_weight += weight;
            }
        };
        for_each_vector<tuning::sample_tally_items / width>(slice, slices, visit);
        pending.flush();
        __syncthreads();
        return heavy_weight;
    }
};

// What probabilities.hpp needs to know of a row, besides the last token that the row keeps.
struct KeptTokens {
    Scale scale;
    uint64_t weight;
};

template <class T>
struct Job {
    const T* logits;
    // No row is longer than `segment_limit`.
    Segments rows;
    Options options;
    uint32_t* tokens;
    // Null, or an entry for each row, if the options pick the last token.
    KeptTokens* kept;
    // Has room for `maxima_before(rows.count, rows.extent)` floats.
    float* chunk_maxima = nullptr;
    // The number of slices in each row. If it is more than one, `surveys` has an entry for each row.
    uint32_t slices = 1;
    RowSurvey* surveys = nullptr;
    // Null, or room for the shortlists of shortlist.hpp: an entry for each `sample_logits_per_shortlisted`
    // logits.
    AtomicU64* shortlists = nullptr;
    // A warp takes a row only up to this length.
    uint32_t longest_for_warp = 0;
    // If there are entries, blocks take only these rows, and warps take the others.
    LongSegments long_rows = {};

    __device__ void write(size_t number, const Scale& scale, Picked picked) const {
        tokens[number] = picked.position;
        if (kept) kept[number] = {scale, picked.through};
    }

    // Where the maxima of a row start in `chunk_maxima`, given the row's number and offset. Each row gets two
    // extra entries, since it may have a partial chunk at each end.
    SHIM_FN static size_t maxima_before(size_t row, size_t begin) { return begin / chunk_len + 2 * row; }

    __device__ Row<T> row(size_t number) const {
        const size_t begin = rows.begin(number);
        return {VectorView<Word<sizeof(T)>>::of(logits + begin, rows.length(number)),
                chunk_maxima + maxima_before(number, begin)};
    }

    // The greatest logit of a row, from the maxima of its slices. Every lane of the warp must call it.
    __device__ float greatest_of_slices(size_t number) const {
        float greatest = minus_infinity();
        for (uint32_t slice = lane(); slice < slices; slice += warp_lanes)
            greatest = Greatest{}(greatest, surveys[number].slice_maxima[slice]);
        return warp_reduce(greatest, warp_lanes, Greatest{});
    }
};

// Whether top-k keeps so few tokens that the second pass is skipped. `RowSearch::tally_top_k` then takes
// its place.
SHIM_FN constexpr bool keeps_few(uint32_t k) { return k <= tuning::sample_list_len; }

// The first pass, with a block for each slice. It also zeroes the sums in each `RowSurvey`, for the
// second pass.
template <class T>
struct FindMaxima {
    static constexpr LaunchShape shape = {threads};
    Job<T> job;

    __device__ void operator()() const {
        const uint32_t number = blockIdx.x / job.slices;
        const uint32_t slice = blockIdx.x % job.slices;
        RowSurvey& survey = job.surveys[number];
        const float greatest = job.row(number).find_maxima(slice, job.slices);
        if (threadIdx.x == 0) survey.slice_maxima[slice] = greatest;
        if (slice != 0) return;
        for (unsigned bin = threadIdx.x; bin < bin_count; bin += threads) {
            survey.weights[bin] = 0;
            survey.counts[bin] = 0;
        }
        if (threadIdx.x != 0) return;
        survey.heavy_weight = 0;
        survey.shortlist_progress = 0;
    }
};

// The second pass, with a block for each slice.
template <class T>
struct TallySlices {
    static constexpr LaunchShape shape = {threads};
    Job<T> job;

    __device__ void operator()() const {
        __shared__ Histogram histogram;
        const uint32_t number = blockIdx.x / job.slices;
        const Row<T> row = job.row(number);
        const float greatest = job.greatest_of_slices(number);
        const Rules rules = Rules::of(job.options, number, row.len(), greatest);
        if (keeps_few(rules.k) || greatest == minus_infinity()) return;

        const uint64_t heavy_share = row.tally(blockIdx.x % job.slices, job.slices, rules, histogram);
        RowSurvey& survey = job.surveys[number];
        for (unsigned bin = threadIdx.x; bin < bin_count; bin += threads) {
            const Tally tally = histogram.get(bin);
            if (tally.tokens == 0) continue;
            atomicAdd(&survey.weights[bin], AtomicU64(tally.weight));
            atomicAdd(&survey.counts[bin], uint32_t(tally.tokens));
        }
        if (rules.least_weight == 0) return;
        const uint64_t heavy_weight = block_reduce<threads>(heavy_share, Add{});
        if (threadIdx.x == 0) atomicAdd(&survey.heavy_weight, AtomicU64(heavy_weight));
    }
};

}  // namespace rocprim_shim::sampling
