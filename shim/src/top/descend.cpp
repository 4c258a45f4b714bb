// Top-k for a k that fits shared memory. It builds a tree of minima for each segment, and one block then
// descends each tree.
#include "device/top/descend.hpp"

#include "device/block/tuning.hpp"
#include "device/top/tuning.hpp"
#include "src/top/tree.hpp"

namespace rocprim_shim {
namespace {

// Adds levels until the highest level is short enough to sort, or until another level would have too few
// nodes to rule much out. It may add no level at all.
template <class Code>
void choose_levels(MinTree<Code>& tree, size_t k) {
    constexpr unsigned full_chunk_bits = MinTree<Code>::full_chunk_bits;
    for (;;) {
        const size_t highest_len = tree.segments.longest >> tree.highest_shift;
        if (tree.highest_level > 0 && highest_len <= tuning::tree_short_level) return;
        // The new level takes smaller chunks if it would otherwise have too few nodes.
        unsigned chunk_bits = full_chunk_bits;
        while (chunk_bits > 0 && (highest_len >> chunk_bits) < tuning::tree_nodes_per_result * k)
            --chunk_bits;
        // A lane reads a whole vector, so a chunk cannot be smaller than a vector.
        if ((tree.node_size(tree.highest_level) << chunk_bits) < vector_bytes) return;
        add_level(tree, chunk_bits);
        // Only the highest level may have smaller chunks below it.
        if (chunk_bits < full_chunk_bits) return;
    }
}

template <unsigned Threads, class Code>
void build_and_descend(Call& call, const TopJob& job, const MinTree<Code>& tree) {
    const Descend<Code, Threads> kernel = {tree, uint32_t(job.output.first), uint32_t(job.output.k),
                                           job.output.keys, job.output.indices};
    build_levels(call, tree, kernel.builds_highest_level() ? tree.highest_level - 1 : tree.highest_level);
    launch(call, tree.segments.count, kernel);
}

template <class Code>
bool descend(Call& call, const TopJob& job) {
    if (job.output.k > Descend<Code, tuning::large_block_threads>::max_kept) return false;
    MinTree<Code> tree = tree_of_keys<Code>(job);
    choose_levels(tree, job.output.k);
    const size_t minima = tree.segments.count * tree.minima_per_segment();
    if (tree.highest_level == 0 || !job.is_lighter_than_sort(minima * sizeof(Code))) return false;

    tree.minima = call.take<Code>(minima);
    if (job.has_few_segments() || job.output.k > Descend<Code, block_threads>::max_kept)
        build_and_descend<tuning::large_block_threads>(call, job, tree);
    else
        build_and_descend<block_threads>(call, job, tree);
    return true;
}

}  // namespace

bool top_by_descent(Call& call, const TopJob& job) {
    return with_key_code(job.key_size(), [&](auto code) { return descend<decltype(code)>(call, job); });
}

}  // namespace rocprim_shim
