// The built-in thresholds, and the tuning that a thread uses in their place.
//
// NVIDIA's column is from the benchmark's `sweep` group on an H100, and from a tuning on an H200. AMD's is
// from counts of work on the model. docs/performance.md gives the rule, and the choices that it cannot judge.
#include "choices.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "device/core/basics.hpp"

namespace rocprim_shim {
namespace {

using Range = rocprim_shim_range;
constexpr Range never = {1, 0};
constexpr Range from(uint64_t first) { return {first, UINT64_MAX}; }
constexpr Range up_to(uint64_t last) { return {0, last}; }
constexpr Range always = from(0);

constexpr rocprim_shim_choice choice(const char* name, rocprim_shim_method method, Range nvidia, Range amd) {
    return {name, method, vendor::is_amd ? amd : nvidia, always};
}

// For a path that waits for the device: tuning must not make a sort wait that does not now.
constexpr rocprim_shim_choice never_wider(rocprim_shim_choice choice) {
    choice.allowed = choice.built_in;
    return choice;
}

constexpr rocprim_shim_method merge = ROCPRIM_SHIM_METHOD_MERGE;
constexpr rocprim_shim_method network = ROCPRIM_SHIM_METHOD_NETWORK;
constexpr rocprim_shim_method distribution = ROCPRIM_SHIM_METHOD_DISTRIBUTION;
constexpr rocprim_shim_method select = ROCPRIM_SHIM_METHOD_SELECT;

// In the order of `Choice`.
constexpr rocprim_shim_choice choices[] = {
    // By the length of a whole array. Below the merge sort's, the radix sort needs only one block.
    choice("merge_2_byte_keys", merge, {4865, 12288}, never),
    choice("merge_4_byte_keys", merge, {4865, 1 << 17}, never),
    choice("merge_8_byte_keys", merge, {2305, 1 << 19}, never),
    // These lengths pay for 65,536 counters, for two or three dozen launches, and for a wait.
    choice("counting", ROCPRIM_SHIM_METHOD_COUNTING, from(1 << 22), from(1 << 24)),
    choice("distribution_4_byte_keys", distribution, from(1 << 23), from(1 << 22)),
    choice("distribution_4_byte_pairs", distribution, from(1 << 23), never),
    choice("distribution_8_byte_keys", distribution, from(1 << 21), from(1 << 22)),
    never_wider(choice("prefix", ROCPRIM_SHIM_METHOD_PREFIX, from(1 << 24), from(1 << 25))),

    // The vendor gives each segment a block. This is by how many times the longest goes into their sum, and
    // says which are too few to keep the GPU busy. The next two are for those, by the length of the longest.
    choice("few_segments", network, up_to(127), up_to(31)),
    choice("network_few_segments", network, always, from((1 << 17) + 1)),
    choice("row_by_row", ROCPRIM_SHIM_METHOD_ROW_BY_ROW, from(1 << 20), from(1 << 22)),

    // By the mean length of any number of segments. The network passes over a segment once for each doubling
    // of a tile, and the vendor once for each 6 bits.
    choice("network_1_byte_keys", network, up_to(4096), up_to(256)),
    choice("network_2_byte_keys", network, up_to(1 << 15), up_to(512)),
    choice("network_4_byte_keys", network, up_to(1 << 18), up_to(1024)),
    choice("network_8_byte_keys", network, up_to(1 << 23), up_to(16)),

    // Segments take the distribution sort by the sum of their lengths,
    choice("distribution_segments", distribution, from(1 << 22), from(1 << 22)),
    // and then by their mean length, since it gives each at least a block. The last two are for 4-byte keys
    // with values. Just past a leaf, the network sorts those more quickly with one merge.
    choice("distribution_segment_keys", distribution, from(3072), from(1025)),
    choice("distribution_short_segment_pairs", distribution, {3072, 5120}, never),
    choice("distribution_long_segment_pairs", distribution, from(8192), never),

    // Top-k, by the mean length of the segments. The second stands for all the other paths that select.
    choice("top_by_insertion", select, up_to(2048), up_to(2048)),
    choice("top_by_selection", select, from(1024), from(1024)),
    // By k: where a block selects more quickly by a sample than by a tree of minima.
    choice("top_by_sampling", select, from(128), from(128)),
    // By the sum of the lengths, which pays for six launches and for twelve.
    choice("top_by_radix_select", select, from(1 << 17), from(1 << 20)),
    choice("top_by_narrowing", select, from(1 << 23), from(1 << 24)),

    // A sum scan of a whole array of integers, by its length.
    choice("single_pass_scan", ROCPRIM_SHIM_METHOD_AUTO, from(1 << 22), never),
};
static_assert(std::size(choices) == size_t(Choice::SinglePassScan) + 1);
static_assert(std::size(choices) <= 64, "each needs a bit of `barred`");

thread_local rocprim_shim_tuning_options thread_tuning = {};

bool holds(const Range& range, uint64_t measure) { return range.first <= measure && measure <= range.last; }

}  // namespace

bool is_chosen(Choice choice, uint64_t measure) {
    const auto index = size_t(choice);
    const rocprim_shim_choice& listed = choices[index];
    const Range& range = index < thread_tuning.count ? thread_tuning.ranges[index] : listed.built_in;
    return holds(range, measure) && holds(listed.allowed, measure) && !is_barred(choice);
}

bool is_barred(Choice choice) {
    const bool is_marked = (thread_tuning.barred >> size_t(choice)) & 1;
    return is_marked || is_barred(choices[size_t(choice)].method);
}

bool is_barred(rocprim_shim_method method) {
    if (thread_tuning.barred == 0 || method == ROCPRIM_SHIM_METHOD_AUTO) return false;
    for (size_t index = 0; index < std::size(choices); ++index)
        if ((thread_tuning.barred >> index) & 1 && choices[index].method == method) return true;
    return false;
}

}  // namespace rocprim_shim

using namespace rocprim_shim;

const rocprim_shim_choice* rocprim_shim_choices(size_t* count) {
    *count = std::size(choices);
    return choices;
}

void rocprim_shim_use_tuning(const rocprim_shim_tuning_options* options) {
    thread_tuning = {};
    if (options) std::memcpy(&thread_tuning, options, std::min(options->struct_size, sizeof thread_tuning));
}
