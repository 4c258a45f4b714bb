// The method that `Auto` expects to be the quickest for a sort. The thresholds are in src/choices.cpp.
#pragma once
#include "device/sort/plan.hpp"
#include "job.hpp"
#include "src/choices.hpp"

namespace rocprim_shim {

inline bool merge_sort_is_quickest(size_t key_size, size_t len) {
    switch (key_size) {
    case 2: return is_chosen(Choice::Merge2ByteKeys, len);
    case 4: return is_chosen(Choice::Merge4ByteKeys, len);
    case 8: return is_chosen(Choice::Merge8ByteKeys, len);
    default: return false;
    }
}

inline bool distribution_is_quickest(const SortJob& job) {
    if (job.key.size < 4 || job.len > segment_limit) return false;
    if (job.keys.spare && !tuning::distribution_with_spare) return false;
    if (radix_passes(job.bits) <= tuning::passes_that_beat_distribution) return false;
    // These have the least room in a word for an index, and gain the least.
    const bool are_4_byte_pairs = job.key.size == 4 && job.values.size != 0;
    if (job.is_whole()) {
        if (job.key.size == 8) return is_chosen(Choice::Distribution8ByteKeys, job.len);
        return is_chosen(are_4_byte_pairs ? Choice::Distribution4BytePairs : Choice::Distribution4ByteKeys,
                         job.len);
    }
    if (!is_chosen(Choice::DistributionSegments, job.segments.covered)) return false;
    const size_t mean_len = job.segments.mean_len();
    if (!are_4_byte_pairs) return is_chosen(Choice::DistributionSegmentKeys, mean_len);
    return is_chosen(Choice::DistributionShortSegmentPairs, mean_len) ||
           is_chosen(Choice::DistributionLongSegmentPairs, mean_len);
}

inline rocprim_shim_method quickest_for_whole(const SortJob& job) {
    if (merge_sort_is_quickest(job.key.size, job.len)) return ROCPRIM_SHIM_METHOD_MERGE;
    if (job.key.size == 2 && is_chosen(Choice::Counting, job.len)) return ROCPRIM_SHIM_METHOD_COUNTING;
    if (may_have_unused_bits(job) && is_chosen(Choice::Prefix, job.len)) return ROCPRIM_SHIM_METHOD_PREFIX;
    return distribution_is_quickest(job) ? ROCPRIM_SHIM_METHOD_DISTRIBUTION : ROCPRIM_SHIM_METHOD_RADIX;
}

// A bit range counts as a key of its own size.
inline Choice network_choice(BitRange bits) {
    if (bits.width() <= 8) return Choice::Network1ByteKeys;
    if (bits.width() <= 16) return Choice::Network2ByteKeys;
    return bits.width() <= 32 ? Choice::Network4ByteKeys : Choice::Network8ByteKeys;
}

inline bool has_few_segments(const SortJob& job) {
    const Segments& segments = job.segments;
    // The vendor's sort passes over a segment once for each digit, and ours once for each doubling of a tile.
    const unsigned vendor_passes = job.bits.width() / tuning::vendor_segmented_pass_bits + 1;
    const auto mean_len = uint32_t(greater<size_t>(segments.mean_len(), sort_tile));
    const unsigned merge_passes = bin_of(mean_len) - sort_tile_bits;
    // With half as many passes, it wins on half of the GPU.
    const size_t advantage = greater(merge_passes / vendor_passes, 1u);
    return is_chosen(Choice::FewSegments, segments.covered / segments.longest * advantage);
}

inline rocprim_shim_method quickest_for_segments(const SortJob& job) {
    if (distribution_is_quickest(job)) return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
    const Segments& segments = job.segments;
    if (has_few_segments(job)) {
        if (segments.are_rows() && is_chosen(Choice::RowByRow, segments.longest))
            return ROCPRIM_SHIM_METHOD_ROW_BY_ROW;
        if (is_chosen(Choice::NetworkFewSegments, segments.longest)) return ROCPRIM_SHIM_METHOD_NETWORK;
    }
    const bool takes_network = is_chosen(network_choice(job.bits), segments.mean_len());
    return takes_network ? ROCPRIM_SHIM_METHOD_NETWORK : ROCPRIM_SHIM_METHOD_RADIX;
}

inline bool is_automatic(const SortJob& job) {
    return job.method == ROCPRIM_SHIM_METHOD_AUTO || job.method == ROCPRIM_SHIM_METHOD_SELECT;
}

// For values that the vendor cannot move. Our radix sort gives each segment a block, and is slow for each
// digit.
inline bool prefers_network_to_own_radix(const SortJob& job) {
    if (is_barred(ROCPRIM_SHIM_METHOD_NETWORK)) return false;
    if (!is_automatic(job)) return job.method == ROCPRIM_SHIM_METHOD_NETWORK;
    return !job.is_whole() || job.bits.width() > tuning::own_radix_bits_up_to;
}

// In order of preference, where the vendor's radix sort can hang. The vendor's merge sort has no look-back.
constexpr rocprim_shim_method stand_ins_for_radix[] = {
    ROCPRIM_SHIM_METHOD_COUNTING, ROCPRIM_SHIM_METHOD_DISTRIBUTION, ROCPRIM_SHIM_METHOD_MERGE,
    ROCPRIM_SHIM_METHOD_NETWORK};

// If none of them suits, our radix sort runs.
inline bool suits_as_stand_in(const SortJob& job, rocprim_shim_method method) {
    if (is_barred(method)) return false;
    const bool is_long =
        job.segments.covered >= tuning::stand_in_long_from && job.segments.mean_len() > sort_tile;
    switch (method) {
    case ROCPRIM_SHIM_METHOD_COUNTING: return is_long;
    case ROCPRIM_SHIM_METHOD_DISTRIBUTION:
        return is_long && (!job.keys.spare || tuning::distribution_with_spare);
    default: return !is_long || !job.is_whole() || job.bits.width() > tuning::stand_in_own_radix_bits_up_to;
    }
}

// The job has a segment of at least two elements.
inline rocprim_shim_method wanted_method(const SortJob& job) {
    if (is_automatic(job)) return job.is_whole() ? quickest_for_whole(job) : quickest_for_segments(job);
    if (is_barred(job.method)) return ROCPRIM_SHIM_METHOD_RADIX;
    // Floats have no unused bits, so they take at once the path that integers with none go on to.
    const bool is_whole_f64 = job.key.kind == Kind::Float && job.key.size == 8 && job.is_whole();
    if (job.method == ROCPRIM_SHIM_METHOD_PREFIX && is_whole_f64 && distribution_is_quickest(job))
        return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
    return job.method;
}

}  // namespace rocprim_shim
