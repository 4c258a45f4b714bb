// Computes: by one block, a call of a function for each token in a range of a row's sorted order.
// Method: a chunk whose greatest logit comes after the range is not read. The block lists the other chunks, a
//   few thousand at a time, and reads the listed chunks in vectors.
// Shared memory: a `ChunkList`.
// Barriers: for each list, one after it is emptied, one after it is filled and one after it is read.
#pragma once
#include "device/sample/survey.hpp"
#include "device/sample/tuning.hpp"

namespace rocprim_shim::sampling {

// The values `low..=high` of `Token::key`, or of a distance.
struct KeyRange {
    uint64_t low;
    uint64_t high;

    __device__ static KeyRange all() { return {0, all_ones<uint64_t>}; }
    __device__ static KeyRange none() { return {all_ones<uint64_t>, 0}; }
    __device__ static KeyRange hull(KeyRange a, KeyRange b) {
        return {lesser(a.low, b.low), greater(a.high, b.high)};
    }

    __device__ bool holds(uint64_t key) const { return key >= low && key <= high; }

    // A histogram of `Bins` bins splits the range into equal parts, called digits. Each digit spans
    // 2^digit_shift() keys.
    template <unsigned Bins>
    __device__ unsigned digit_shift() const {
        constexpr unsigned digit_bits = constant_bit_length(Bins - 1);
        return greater(bit_length(high - low), digit_bits) - digit_bits;
    }

    template <unsigned Bins>
    __device__ uint32_t digit_of(uint64_t key) const {
        return uint32_t((key - low) >> digit_shift<Bins>());
    }

    // The range of the keys that have this digit and are within `bounds`. There must be such a key.
    template <unsigned Bins>
    __device__ KeyRange part(uint32_t digit, KeyRange bounds) const {
        const uint64_t first = low + (uint64_t(digit) << digit_shift<Bins>());
        const uint64_t span = lesser(low_bits(digit_shift<Bins>()), bounds.high - first);
        return {greater(first, bounds.low), first + span};
    }
};

// The tokens whose distances are in `nearest..beyond`, and whose keys are in `keys`.
struct TokenRange {
    float nearest;
    float beyond;
    KeyRange keys;

    __device__ static TokenRange of_bins(uint32_t first, uint32_t last, const Scale& scale) {
        const float beyond = last == bin_count - 1 ? scale.limit : float((last + 1) << bin_shift);
        return {float(first << bin_shift), beyond, KeyRange::all()};
    }

    __device__ bool holds_distance(float distance) const { return distance >= nearest && distance < beyond; }
};

// The chunks to read, out of a batch of `capacity` consecutive chunks.
struct ChunkList {
    static constexpr unsigned capacity = tuning::sample_chunks_at_once;
    // The chunks' numbers, counted from the first chunk of the batch.
    uint16_t numbers[capacity];
    uint32_t len;
};

// Calls `function(number, greatest logit)` for this thread's share of the batch of chunks that starts
// at chunk `first`. `number` counts from `first`. A chunk past the row's end has -infinity as its
// greatest logit.
template <class T, class Function>
__device__ void for_each_chunk(const Row<T>& row, uint32_t first, Function function) {
    constexpr unsigned items = ChunkList::capacity / threads;
    float maxima[items];
#pragma unroll
    for (unsigned k = 0; k < items; ++k) {
        const uint32_t chunk = first + striped<threads>(k);
        maxima[k] = chunk < row.chunk_count() ? row.chunk_maxima[chunk] : minus_infinity();
    }
#pragma unroll
    for (unsigned k = 0; k < items; ++k) function(striped<threads>(k), maxima[k]);
}

// Calls `visit(token)` for each token of the listed chunks whose distance is in the range. The range's keys
// are not tested.
template <class T, class Visit>
__device__ void visit_chunks(const Row<T>& row, const Scale& scale, const TokenRange& range,
                             uint32_t first_chunk, const ChunkList& chunks, Visit visit) {
    using W = typename Row<T>::W;
    constexpr unsigned loads = tuning::sample_loads;
    constexpr unsigned width = Row<T>::width;
    constexpr unsigned chunk_vectors = Row<T>::chunk_vectors;
    static_assert(loads * width <= 32, "a thread's flags must fit a word");
    const uint32_t count = chunks.len * chunk_vectors;
    // The index in the row of vector i of the listed chunks. An i past the list gives an index past the row.
    const auto index_of = [&](uint32_t i) {
        const uint32_t chunk =
            i < count ? first_chunk + chunks.numbers[i / chunk_vectors] : row.chunk_count();
        return chunk * chunk_vectors + i % chunk_vectors;
    };
#pragma unroll 1
    for (uint32_t first = threadIdx.x; first < count; first += loads * threads) {
        Vector<W> loaded[loads];
#pragma unroll
        for (unsigned k = 0; k < loads; ++k)
            loaded[k] = row.logits.load(index_of(first + k * threads), row.padding());
        uint32_t flags = 0;
#pragma unroll
        for (unsigned item = 0; item < loads * width; ++item) {
            const float logit = row.value_of(loaded[item / width][item % width]);
            if (range.holds_distance(scale.distance(logit))) flags |= 1u << item;
        }

        // The flagged logits are read again, from the cache, since registers cannot be indexed dynamically.
        while (flags != 0) {
            const unsigned item = bit_length(flags) - 1;
            flags ^= 1u << item;
            const uint32_t position = index_of(first + item / width * threads) * width + item % width;
            visit(Token{position - uint32_t(row.logits.begin), row.value_of(row.logits.aligned[position])});
        }
    }
}

// Calls `visit(token)` for each token of the row whose distance is in the range. Every thread of the block
// must call it.
template <class T, class Visit>
__device__ void visit_row(const Row<T>& row, const Scale& scale, const TokenRange& range, ChunkList& chunks,
                          Visit visit) {
#pragma unroll 1
    for (uint32_t first = 0; first < row.chunk_count(); first += ChunkList::capacity) {
        if (threadIdx.x == 0) chunks.len = 0;
        __syncthreads();
        for_each_chunk(row, first, [&](uint32_t number, float greatest) {
            if (!(scale.distance(greatest) < range.beyond)) return;
            const uint32_t slot = atomicAdd(&chunks.len, 1u);
            chunks.numbers[slot] = uint16_t(number);
        });
        __syncthreads();
        visit_chunks(row, scale, range, first, chunks, visit);
        __syncthreads();
    }
}

}  // namespace rocprim_shim::sampling
