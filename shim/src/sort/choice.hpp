// The method that `Auto` expects to be the quickest for a sort. The thresholds are in host/thresholds.cpp.
#pragma once
#include "device/block/segment_plan.hpp"
#include "device/sort/distribution/tuning.hpp"
#include "device/sort/tuning.hpp"
#include "host/thresholds.hpp"
#include "src/sort/paths.hpp"

namespace rocprim_shim {

inline bool merge_sort_is_quickest(const Call& call, size_t key_size, size_t len) {
    switch (key_size) {
    case 2: return is_chosen(call, Threshold::Merge2ByteKeys, len);
    case 4: return is_chosen(call, Threshold::Merge4ByteKeys, len);
    case 8: return is_chosen(call, Threshold::Merge8ByteKeys, len);
    default: return false;
    }
}

// Whether the vendor's radix sort would need extra launches, to recode the keys or to make indices.
inline bool costs_vendor_more(const SortJob& job) { return flip_for_variant(job) != 0 || job.discards_keys; }

inline bool sample_sort_is_quickest(const Call& call, const SortJob& job) {
    const auto is_within = [&](Threshold threshold) {
        const size_t measure =
            costs_vendor_more(job) ? greater(job.len, tuning::sample_sort_judged_at) : job.len;
        return (is_chosen(call, threshold, job.len) || is_chosen(call, threshold, measure)) &&
               sample_sort_applies(job);
    };
    switch (job.key.size) {
    case 2: return is_within(Threshold::SampleSort2ByteKeys);
    case 4: return is_within(Threshold::SampleSort4ByteKeys);
    case 8: return is_within(Threshold::SampleSort8ByteKeys);
    default: return false;
    }
}

inline bool counting_is_quickest(const Call& call, const SortJob& job) {
    return job.key.size == 2 && job.values.size == 0 && job.uses_all_bits() &&
           is_chosen(call, Threshold::Counting, job.len);
}

inline bool byte_passes_are_quickest(const Call& call, const SortJob& job) {
    if (job.key.size > 2) return false;
    if (is_chosen(call, Threshold::CountingByBytes, job.len)) return true;
    return costs_vendor_more(job) &&
           is_chosen(call, Threshold::CountingByBytes, lesser(job.len, tuning::byte_passes_judged_at));
}

inline bool distribution_is_quickest(const Call& call, const SortJob& job) {
    if (job.key.size < 4 || job.len > segment_limit) return false;
    if (job.keys.spare && !tuning::distribution_with_spare) return false;
    if (radix_passes(job.bits) <= tuning::passes_that_beat_distribution) return false;
    // 4-byte keys with values have their own thresholds. They leave the least room in a word for an index,
    // and gain the least from this sort.
    const bool are_4_byte_pairs = job.key.size == 4 && job.values.size != 0;
    if (job.is_whole()) {
        if (job.key.size == 8) return is_chosen(call, Threshold::Distribution8ByteKeys, job.len);
        return is_chosen(
            call, are_4_byte_pairs ? Threshold::Distribution4BytePairs : Threshold::Distribution4ByteKeys,
            job.len);
    }
    if (!is_chosen(call, Threshold::DistributionSegments, job.segments.covered)) return false;
    const size_t mean_len = job.segments.mean_len();
    if (!are_4_byte_pairs) return is_chosen(call, Threshold::DistributionSegmentKeys, mean_len);
    return is_chosen(call, Threshold::DistributionShortSegmentPairs, mean_len) ||
           is_chosen(call, Threshold::DistributionLongSegmentPairs, mean_len);
}

inline rocprim_shim_method quickest_for_whole(const Call& call, const SortJob& job) {
    if (sample_sort_is_quickest(call, job)) return ROCPRIM_SHIM_METHOD_SAMPLE_SORT;
    if (merge_sort_is_quickest(call, job.key.size, job.len)) return ROCPRIM_SHIM_METHOD_MERGE;
    if (counting_is_quickest(call, job) || byte_passes_are_quickest(call, job))
        return ROCPRIM_SHIM_METHOD_COUNTING;
    return distribution_is_quickest(call, job) ? ROCPRIM_SHIM_METHOD_DISTRIBUTION : ROCPRIM_SHIM_METHOD_RADIX;
}

// A bit range takes the threshold of the smallest key size that holds it.
inline Threshold network_threshold(BitRange bits) {
    if (bits.width() <= 8) return Threshold::Network1ByteKeys;
    if (bits.width() <= 16) return Threshold::Network2ByteKeys;
    return bits.width() <= 32 ? Threshold::Network4ByteKeys : Threshold::Network8ByteKeys;
}

// Whether the segments are too few to keep the GPU busy in the vendor's segmented sort. That sort runs one
// block for each segment, so its parallelism is about the total length over the longest length.
inline bool has_few_segments(const Call& call, const SortJob& job) {
    const Segments& segments = job.segments;
    // The vendor's sort passes over a segment once for each digit. Our network sort makes a merge pass for
    // each doubling from a tile to the segment's length.
    const unsigned vendor_passes = job.bits.width() / tuning::vendor_segmented_pass_bits + 1;
    const auto mean_len = uint32_t(greater<size_t>(segments.mean_len(), sort_tile));
    const unsigned merge_passes = bin_of(mean_len) - sort_tile_bits;
    // If the vendor's sort makes half as many passes, it wins even with only half of the GPU busy.
    const size_t advantage = greater(merge_passes / vendor_passes, 1u);
    return is_chosen(call, Threshold::FewSegments, segments.covered / segments.longest * advantage);
}

inline rocprim_shim_method quickest_for_segments(const Call& call, const SortJob& job) {
    if (distribution_is_quickest(call, job)) return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
    const Segments& segments = job.segments;
    if (has_few_segments(call, job)) {
        if (segments.are_rows() && is_chosen(call, Threshold::RowByRow, segments.longest))
            return ROCPRIM_SHIM_METHOD_ROW_BY_ROW;
        if (is_chosen(call, Threshold::NetworkFewSegments, segments.longest))
            return ROCPRIM_SHIM_METHOD_NETWORK;
    }
    const bool takes_network = is_chosen(call, network_threshold(job.bits), segments.mean_len());
    return takes_network ? ROCPRIM_SHIM_METHOD_NETWORK : ROCPRIM_SHIM_METHOD_RADIX;
}

inline bool is_automatic(const SortJob& job) {
    return job.method == ROCPRIM_SHIM_METHOD_AUTO || job.method == ROCPRIM_SHIM_METHOD_SELECT;
}

// The counting method has two paths, and both take 16-bit keys with no values. A caller who names the method
// gets the path that counts whole keys.
inline bool prefers_byte_passes(const Call& call, const SortJob& job) {
    return is_automatic(job) && byte_passes_are_quickest(call, job) && !counting_is_quickest(call, job);
}

// Chooses the sort for values that the vendor cannot move. Our radix sort gives each segment only one block,
// and each of its passes is slow.
inline bool prefers_network_to_own_radix(const Call& call, const SortJob& job) {
    if (is_barred(call, ROCPRIM_SHIM_METHOD_NETWORK)) return false;
    if (!is_automatic(job)) return job.method == ROCPRIM_SHIM_METHOD_NETWORK;
    return !job.is_whole() || job.bits.width() > tuning::own_radix_bits_up_to;
}

// The methods that stand in for the vendor's radix sort on a GPU where that sort can hang, in order of
// preference. The vendor's merge sort is safe there, since it has no look-back.
constexpr rocprim_shim_method stand_ins_for_radix[] = {
    ROCPRIM_SHIM_METHOD_COUNTING, ROCPRIM_SHIM_METHOD_DISTRIBUTION, ROCPRIM_SHIM_METHOD_MERGE,
    ROCPRIM_SHIM_METHOD_NETWORK};

// Whether `method` is a good stand-in for this job. If no stand-in suits, our radix sort runs.
inline bool suits_as_stand_in(const Call& call, const SortJob& job, rocprim_shim_method method) {
    if (is_barred(call, method)) return false;
    const bool is_long =
        job.segments.covered >= tuning::stand_in_long_from && job.segments.mean_len() > sort_tile;
    switch (method) {
    case ROCPRIM_SHIM_METHOD_COUNTING: return is_long;
    case ROCPRIM_SHIM_METHOD_DISTRIBUTION:
        return is_long && (!job.keys.spare || tuning::distribution_with_spare);
    default: return !is_long || !job.is_whole() || job.bits.width() > tuning::stand_in_own_radix_bits_up_to;
    }
}

// The method to try first. The job must have a segment of at least two elements.
inline rocprim_shim_method wanted_method(const Call& call, const SortJob& job) {
    if (is_automatic(job))
        return job.is_whole() ? quickest_for_whole(call, job) : quickest_for_segments(call, job);
    return is_barred(call, job.method) ? ROCPRIM_SHIM_METHOD_RADIX : job.method;
}

}  // namespace rocprim_shim
