// The built-in thresholds, and the lookup of the tuned ranges that a `rocprim_shim_queue` may supply instead.
//
// Each threshold has a range for NVIDIA, and then a range for AMD. NVIDIA's ranges come from the benchmark's
// `sweep` group on an H100, and from a tuning on an H200. AMD's come from counts of instructions and bytes on
// the GPU model in tools/model. docs/performance.md gives the rule that turns those counts into ranges, and
// lists the thresholds that counts cannot judge.
#include "thresholds.hpp"

#include <iterator>

#include "device/core/architecture.hpp"

namespace rocprim_shim {
namespace {

using Range = rocprim_shim_range;
constexpr Range never = {1, 0};
constexpr Range from(uint64_t first) { return {first, UINT64_MAX}; }
constexpr Range up_to(uint64_t last) { return {0, last}; }
constexpr Range always = from(0);

constexpr rocprim_shim_threshold threshold(const char* name, rocprim_shim_method method, Range nvidia,
                                           Range amd) {
    return {name, method, vendor::is_amd ? amd : nvidia};
}

constexpr rocprim_shim_method sample_sort = ROCPRIM_SHIM_METHOD_SAMPLE_SORT;
constexpr rocprim_shim_method merge = ROCPRIM_SHIM_METHOD_MERGE;
constexpr rocprim_shim_method counting = ROCPRIM_SHIM_METHOD_COUNTING;
constexpr rocprim_shim_method network = ROCPRIM_SHIM_METHOD_NETWORK;
constexpr rocprim_shim_method distribution = ROCPRIM_SHIM_METHOD_DISTRIBUTION;
constexpr rocprim_shim_method select = ROCPRIM_SHIM_METHOD_SELECT;

// In the order of `Threshold`.
constexpr rocprim_shim_threshold thresholds[] = {
    // Measure: the length of a whole array. The sample sort is tried first, so the merge sort runs only where
    // a GPU has too little shared memory for that. Below the merge sort's ranges, the radix sort needs only
    // one block.
    threshold("sample_sort_2_byte_keys", sample_sort, {4865, 1 << 19}, up_to(1 << 17)),
    threshold("sample_sort_4_byte_keys", sample_sort, up_to(5'000'000), up_to(1 << 20)),
    threshold("sample_sort_8_byte_keys", sample_sort, up_to(1 << 22), up_to(1 << 20)),
    threshold("merge_2_byte_keys", merge, {4865, 12288}, never),
    threshold("merge_4_byte_keys", merge, {4865, 1 << 17}, never),
    threshold("merge_8_byte_keys", merge, {2305, 1 << 19}, never),
    // Measure: the length of a whole array, which must repay a fixed cost. The counting sort has 65,536
    // counters, its passes by bytes have three launches each, and the distribution sort has two or three
    // dozen.
    threshold("counting", counting, from(3 << 21), from(1 << 24)),
    threshold("counting_by_bytes", counting, {4865, 1 << 24}, from(1 << 13)),
    threshold("distribution_4_byte_keys", distribution, from(1 << 22), from(1 << 22)),
    threshold("distribution_4_byte_pairs", distribution, from(1 << 22),
              from(architecture == Architecture::Rdna ? 1 << 24 : 1 << 22)),
    threshold("distribution_8_byte_keys", distribution, from(1 << 21), from(1 << 22)),

    // The vendor's segmented sort runs one block per segment, so its parallelism is about total length /
    // longest segment. When that ratio is in the range of `few_segments`, most of the GPU would be idle. The
    // next two thresholds apply only in that case, and measure the length of the longest segment.
    threshold("few_segments", network, up_to(127), up_to(31)),
    threshold("network_few_segments", network, always, from((1 << 17) + 1)),
    threshold("row_by_row", ROCPRIM_SHIM_METHOD_ROW_BY_ROW, from(1 << 20), from(1 << 22)),

    // Measure: the mean length of the segments, however many there are. The network sort makes one pass over
    // a segment for each doubling of the length beyond a tile. The vendor's sort makes one pass for each 6
    // bits of the key.
    threshold("network_1_byte_keys", network, up_to(4096), up_to(256)),
    threshold("network_2_byte_keys", network, up_to(1 << 15), up_to(512)),
    threshold("network_4_byte_keys", network, up_to(1 << 18), up_to(1024)),
    threshold("network_8_byte_keys", network, up_to(1 << 23), up_to(16)),

    // Measure: the total length of the segments. To take the distribution sort, segments must meet this
    // threshold and one of the next three.
    threshold("distribution_segments", distribution, from(1 << 22), from(1 << 22)),
    // Measure: the mean length of the segments, since the distribution sort gives each segment at least a
    // block. The two `pairs` thresholds are for 4-byte keys with values. Between their ranges a segment is
    // just too long for one leaf of the distribution sort, and the network sort is quicker with
    // its single merge.
    threshold("distribution_segment_keys", distribution, from(3072), from(1025)),
    threshold("distribution_short_segment_pairs", distribution, {3072, 5120}, never),
    threshold("distribution_long_segment_pairs", distribution, from(8192), never),

    // Top-k. Measure: the mean length of the segments. `top_by_selection` gates every path but insertion that
    // selects instead of sorting.
    threshold("top_by_insertion", select, up_to(2048), up_to(2048)),
    threshold("top_by_selection", select, from(1024), from(1024)),
    // Measure: k. In this range, a block selects more quickly by sampling than by a tree of minima.
    threshold("top_by_sampling", select, from(128), from(128)),
    // Measure: the total length of the segments, which must repay six launches for the radix select, and
    // twelve for narrowing.
    threshold("top_by_radix_select", select, from(1 << 17), from(1 << 20)),
    threshold("top_by_narrowing", select, from(1 << 23), from(1 << 24)),

    // Measure: the length of a whole array of integers, for a sum scan.
    threshold("single_pass_scan", ROCPRIM_SHIM_METHOD_AUTO, from(1 << 22), never),
};
static_assert(std::size(thresholds) == size_t(Threshold::SinglePassScan) + 1);
static_assert(std::size(thresholds) <= 64, "each needs a bit of `barred`");

bool holds(const Range& range, uint64_t measure) { return range.first <= measure && measure <= range.last; }

bool is_marked_as_barred(const Call& call, size_t index) {
    const rocprim_shim_thresholds* const tuned = call.queue().thresholds;
    return tuned && (tuned->barred >> index) & 1;
}

}  // namespace

bool is_chosen(const Call& call, Threshold threshold, uint64_t measure) {
    const auto index = size_t(threshold);
    const rocprim_shim_thresholds* const tuned = call.queue().thresholds;
    const Range& range = tuned ? tuned->ranges[index] : thresholds[index].built_in;
    return holds(range, measure) && !is_barred(call, threshold);
}

bool is_barred(const Call& call, Threshold threshold) {
    const auto index = size_t(threshold);
    return is_marked_as_barred(call, index) || is_barred(call, thresholds[index].method);
}

bool is_barred(const Call& call, rocprim_shim_method method) {
    if (method == ROCPRIM_SHIM_METHOD_AUTO) return false;
    for (size_t index = 0; index < std::size(thresholds); ++index)
        if (is_marked_as_barred(call, index) && thresholds[index].method == method) return true;
    return false;
}

extern "C" const rocprim_shim_threshold* rocprim_shim_list_thresholds(size_t /*build*/, size_t* count) {
    *count = std::size(thresholds);
    return thresholds;
}

}  // namespace rocprim_shim
