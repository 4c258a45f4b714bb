// Computes: the test, for `FindFirst`, of whether keys are sorted. An item is a 16-byte vector of keys.
// Method: a quick test compares all the keys of a 64-bit word at once, whatever their type. Only a vector
//   that fails the quick test is read again, key by key, with the exact order and the segments.
// Shared memory and barriers: none.
#pragma once

#include "device/block/find_first.hpp"
#include "device/block/tuning.hpp"
#include "device/core/access.hpp"
#include "device/core/segments.hpp"
#include "device/core/vectors.hpp"

namespace rocprim_shim {

// A `KeyOrder` for the keys that are packed in a 64-bit word. Each mask is repeated for each key. A function
// that answers for each key sets or clears the top bit of that key's place.
struct PackedOrder {
    unsigned key_bits;
    uint64_t top_bits;
    uint64_t sign_bits;
    uint64_t copied_bits;
    uint64_t flip;
    // Adding this to a float's magnitude carries into the sign bit if the float is a NaN. It is 0 unless the
    // NaNs sort last.
    uint64_t nan_addend;

    SHIM_FN static PackedOrder of(const LoadRank& ranks) {
        const KeyOrder<uint64_t>& order = ranks.order;
        const auto key_bits = unsigned(8 * ranks.keys.size);
        const uint64_t ones = all_ones<uint64_t> / order.all_bits;
        return {key_bits,
                ones << (key_bits - 1),
                ones * order.sign_bit,
                ones * (order.copied_bits | order.sign_bit),
                ones * order.flip,
                ranks.nans_last ? ones * (order.magnitude_bits - order.infinity) : 0};
    }

    __device__ uint64_t encode(uint64_t keys) const {
        const uint64_t negative_signs = keys & sign_bits;
        const uint64_t negative_magnitudes = negative_signs - (negative_signs >> (key_bits - 1));
        return (keys & copied_bits) ^ negative_magnitudes ^ flip;
    }

    // Whether each key is a NaN that does not sort by its code.
    __device__ uint64_t are_nans_last(uint64_t keys) const {
        return ((keys & ~top_bits) + nan_addend) & top_bits;
    }

    // Whether each code is less than the code before it, in which case subtracting that code borrows.
    __device__ uint64_t fall(uint64_t word_before, uint64_t codes) const {
        const uint64_t previous = (codes << 1 << (key_bits - 1)) | (word_before >> (64 - key_bits));
        const uint64_t low_borrows = ~((codes | top_bits) - (previous & ~top_bits));
        return ((~codes & previous) | (~(codes ^ previous) & low_borrows)) & top_bits;
    }

    // False only if the vector's keys are in order, after the last key of `word_before`.
    __device__ bool may_fall(uint64_t word_before, uint64_t low, uint64_t high) const {
        const uint64_t falls = fall(encode(word_before), encode(low)) | fall(encode(low), encode(high));
        if (nan_addend == 0) return falls != 0;
        return (falls | are_nans_last(word_before) | are_nans_last(low) | are_nans_last(high)) != 0;
    }
};

// A key is faulty if it sorts before the previous key of its segment.
struct IsOutOfOrder {
    static constexpr unsigned items = tuning::order_check_vectors;
    LoadRank ranks;
    PackedOrder packed;
    VectorView<uint8_t> bytes;
    Segments segments;
    // The last segment that this thread found, from which the next search starts.
    size_t segment = 0;

    SHIM_FN static IsOutOfOrder of(const LoadRank& ranks, const Segments& segments) {
        const auto bytes = VectorView<uint8_t>::of(ranks.keys.data, segments.extent * ranks.keys.size);
        return {ranks, PackedOrder::of(ranks), bytes, segments};
    }

    SHIM_FN size_t item_count() const { return bytes.vector_count(); }

    template <class IndexOf>
    __device__ uint32_t suspects(IndexOf index_of) const {
        uint64_t words_before[items] = {};
        uint64_t lows[items] = {};
        uint64_t highs[items] = {};
        uint32_t suspected = 0;
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const size_t vector = index_of(k);
            const bool is_inner = vector != 0 && bytes.holds_vectors(vector - 1, vector);
            suspected |= uint32_t(!is_inner) << k;
            if (!is_inner) continue;
            words_before[k] = bytes.vector(vector - 1).high;
            lows[k] = bytes.vector(vector).low;
            highs[k] = bytes.vector(vector).high;
        }
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            suspected |= uint32_t(packed.may_fall(words_before[k], lows[k], highs[k])) << k;
        return suspected;
    }

    __device__ size_t first_fault(size_t vector) {
        const size_t begin = greater<size_t>(first_key_of(vector), 1);
        const size_t end = first_key_of(vector + 1);
        if (begin >= end) return no_fault;
        uint64_t rank = ranks(begin - 1);
#pragma unroll 1
        for (size_t i = begin; i < end; ++i) {
            const uint64_t previous_rank = rank;
            rank = ranks(i);
            if (previous_rank <= rank) continue;
            segment = segments.first_ending_after(i, segment);
            if (segments.begin(segment) < i) return i;
        }
        return no_fault;
    }

private:
    // The number of keys before a vector.
    __device__ size_t first_key_of(size_t vector) const {
        const size_t position = lesser(greater(vector * vector_bytes, bytes.begin), bytes.end);
        return (position - bytes.begin) >> (bit_length(uint32_t(ranks.keys.size)) - 1);
    }
};

}  // namespace rocprim_shim
