// The method that `Auto` expects to be the quickest for a sort. The thresholds are in device/tuning.hpp.
#pragma once
#include "device/sort/plan.hpp"
#include "device/tuning.hpp"
#include "job.hpp"

namespace rocprim_shim {

inline bool merge_sort_is_quickest(size_t key_size, size_t len) {
    using namespace tuning;
    switch (key_size) {
    case 2: return len > merge_2_byte_keys_above && len <= merge_2_byte_keys_up_to;
    case 4: return len > merge_4_byte_keys_above && len <= merge_4_byte_keys_up_to;
    case 8: return len > merge_8_byte_keys_above && len <= merge_8_byte_keys_up_to;
    default: return false;
    }
}

inline bool distribution_is_quickest(const SortJob& job) {
    using namespace tuning;
    if (job.key.size < 4 || job.len > segment_limit) return false;
    if (radix_passes(job.bits) <= passes_that_beat_distribution) return false;
    if (job.is_whole())
        return job.len >= (job.key.size == 4 ? distribution_4_byte_keys_from : distribution_8_byte_keys_from);
    const Segments& segments = job.segments;
    const size_t mean_len = segments.mean_len();
    const bool needs_one_merge =
        mean_len > distribution_mean_len_unsplit && mean_len < distribution_mean_len_split;
    return segments.covered >= distribution_segments_from && mean_len >= distribution_mean_len_from &&
           !needs_one_merge;
}

inline rocprim_shim_method quickest_for_whole(const SortJob& job) {
    if (merge_sort_is_quickest(job.key.size, job.len)) return ROCPRIM_SHIM_METHOD_MERGE;
    if (job.key.size == 2 && job.len >= tuning::counting_from) return ROCPRIM_SHIM_METHOD_COUNTING;
    if (may_have_unused_bits(job) && job.len >= tuning::unused_bits_from) return ROCPRIM_SHIM_METHOD_PREFIX;
    return distribution_is_quickest(job) ? ROCPRIM_SHIM_METHOD_DISTRIBUTION : ROCPRIM_SHIM_METHOD_RADIX;
}

inline rocprim_shim_method quickest_for_segments(const SortJob& job) {
    if (distribution_is_quickest(job)) return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
    const Segments& segments = job.segments;
    // The vendor's sort passes over a segment once for each digit, and ours once for each doubling of a tile.
    const unsigned vendor_passes = job.bits.width() / tuning::vendor_segmented_pass_bits + 1;
    const auto mean_len = uint32_t(greater<size_t>(segments.mean_len(), sort_tile));
    const unsigned merge_passes = bin_of(mean_len) - sort_tile_bits;
    const bool vendor_has_fewer_passes = merge_passes > vendor_passes;
    // With half as many passes, it wins on half of the GPU.
    const size_t advantage = greater(merge_passes / vendor_passes, 1u);
    const bool vendor_is_busy = segments.covered / segments.longest * advantage >= tuning::segments_that_fill;

    if (vendor_is_busy && (vendor_has_fewer_passes || !tuning::network_when_busy))
        return ROCPRIM_SHIM_METHOD_RADIX;
    if (segments.are_rows() && segments.longest >= tuning::row_by_row_from)
        return ROCPRIM_SHIM_METHOD_ROW_BY_ROW;
    return segments.longest > tuning::network_above ? ROCPRIM_SHIM_METHOD_NETWORK : ROCPRIM_SHIM_METHOD_RADIX;
}

inline bool is_automatic(const SortJob& job) {
    return job.method == ROCPRIM_SHIM_METHOD_AUTO || job.method == ROCPRIM_SHIM_METHOD_SELECT;
}

// For values that the vendor cannot move. Our radix sort gives each segment a block, and is slow for each
// digit.
inline bool prefers_network_to_own_radix(const SortJob& job) {
    if (!is_automatic(job)) return job.method == ROCPRIM_SHIM_METHOD_NETWORK;
    return !job.is_whole() || job.bits.width() > tuning::own_radix_bits_up_to;
}

// The job has a segment of at least two elements.
inline rocprim_shim_method wanted_method(const SortJob& job) {
    // A whole array of `f64` has no unused bits, so it takes at once the path that integers with none go on
    // to.
    const bool is_whole_f64 = job.key.kind == Kind::Float && job.key.size == 8 && job.is_whole();
    if (job.method == ROCPRIM_SHIM_METHOD_PREFIX && is_whole_f64 && distribution_is_quickest(job))
        return ROCPRIM_SHIM_METHOD_DISTRIBUTION;
    if (!is_automatic(job)) return job.method;
    return job.is_whole() ? quickest_for_whole(job) : quickest_for_segments(job);
}

}  // namespace rocprim_shim
