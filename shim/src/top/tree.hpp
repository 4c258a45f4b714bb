// Building the tree of minima that the descent and the narrowing select from.
#pragma once
#include "device/top/min_tree.hpp"
#include "host/launch.hpp"
#include "src/top/job.hpp"

namespace rocprim_shim {

// A tree that has only level 0.
template <class Code>
MinTree<Code> tree_of_keys(const TopJob& job) {
    MinTree<Code> tree = {};
    tree.segments = job.sort.segments;
    tree.keys = static_cast<const char*>(job.keys);
    tree.key_size = job.key_size();
    tree.order = job.sort.order<Code>();
    return tree;
}

// Adds a level on top of the tree's layout, with a node for each 2^chunk_bits nodes of the level below.
template <class Code>
void add_level(MinTree<Code>& tree, unsigned chunk_bits) {
    tree.highest_level += 1;
    tree.highest_shift += chunk_bits;
}

// Fills the levels from 1 to `last_level`, with a launch for each.
template <class Code>
void build_levels(Call& call, const MinTree<Code>& tree, unsigned last_level) {
    const Segments& segments = tree.segments;
    const size_t least_warps = divide_up(tuning::tree_least_warps_per_unit * compute_units(), segments.count);
    for (unsigned level = 0; level < last_level; ++level) {
        const size_t spans = tree.spans_in(level);
        const size_t mean_spans = divide_up(spans * segments.mean_len(), segments.longest);
        const size_t warps = lesser(spans, greater(mean_spans, least_warps));
        const size_t blocks = divide_up(segments.count * warps, block_warps);
        with_key_word<Code>(tree.node_size(level), [&](auto word) {
            launch(call, blocks, ReduceLevel<Code, decltype(word)>{tree, level, uint32_t(warps)});
        });
    }
}

}  // namespace rocprim_shim
