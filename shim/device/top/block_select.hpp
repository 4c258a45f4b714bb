// Computes: the top k of each segment, where those fit shared memory; or its one key at any sorted position.
//   A block takes one segment.
// Method: selection by sampling (after Floyd and Rivest, 1975).
//   1. A sample gives a bound that very likely has the k first keys, and not many more, within it.
//   2. One read of the segment lists the keys within the bound.
//   3. If those are too few, or too many for the list, a radix select of the whole segment gives a bound that
//      is sure to do, and step 2 runs again. So the sample decides only the speed.
//   4. A bucket sort orders the list.
//   A key is compared by its rank and then its position, so a bound can fall among equal keys. For one key
//   past what the list could hold, the radix select gives a range around it at once.
//
//   A few long segments would leave most of the GPU idle. Several blocks of an earlier launch then each take
//   steps 1 and 2 for a slice of the segment. They have the same sample, and so the same bound. As
//   many blocks then each join the lists, and take step 4 for a share of the results.
// Shared memory: the list, the counters that the select and the sort share, and the length of the list.
// Barriers: one after that length is cleared, one after the list is filled, one after the length is read, one
//   after the slices' lists are joined, and those of the select and the sort.
#pragma once
#include "device/core/hash.hpp"
#include "device/core/kernel.hpp"
#include "device/core/vectors.hpp"
#include "device/sort/plan.hpp"
#include "device/top/block_radix_select.hpp"
#include "device/top/bucket_sort.hpp"
#include "device/top/results.hpp"

namespace rocprim_shim {

template <class Code>
struct BlockSelect {
    using Node = Candidate<Code>;
    using Range = CandidateRange<Code>;
    static constexpr unsigned threads = tuning::block_select_threads;
    static constexpr unsigned capacity = tuning::block_select_list_bytes / sizeof(Node);
    static constexpr unsigned digit_bits = tuning::block_select_digit_bits;
    static constexpr unsigned shared_vectors =
        (capacity * sizeof(Node) + (sizeof(uint32_t) << digit_bits)) / vector_bytes;
    static constexpr LaunchShape shape = {threads, 1, shared_vectors* vector_bytes};
    // It leaves room for the sample's error.
    static constexpr unsigned max_k = capacity / 2;

    // A segment has fewer than 2^31 keys.
    TopInput<Code> input;
    // Its k is at most `max_k`, or it is one key.
    TopOutput output;
    // If not null, the blocks stand for the plan's entries of long segments, and not for all the segments.
    const PlanEntry* long_entries;

    // A power of two, and at most the warps of a block. With more than one slice, a first launch
    // `lists_slices`. For each slice of each segment, it leaves a list with room for `capacity` nodes, and
    // its count. Both launches have a block for each slice.
    uint32_t slices;
    bool lists_slices;
    Node* slice_lists;
    uint32_t* slice_counts;

    // The segment of this block.
    struct Keys {
        const char* data;
        uint32_t len;
    };

    __device__ void operator()() const {
        SHIM_LARGE_SHARED(Vector<uint32_t>, shared, shared_vectors);
        __shared__ uint32_t listed_count;
        Node* const list = reinterpret_cast<Node*>(shared);
        uint32_t* const counters = reinterpret_cast<uint32_t*>(list + capacity);
        if (long_entries && long_entries[blockIdx.x].long_entry.tile_in_segment != 0) return;
        const uint32_t slice = blockIdx.x % slices;
        const size_t segment =
            long_entries ? long_entries[blockIdx.x].long_entry.segment : blockIdx.x / slices;
        const Keys keys = {
            static_cast<const char*>(input.keys.data) + input.segments.begin(segment) * input.keys.size,
            uint32_t(input.segments.length(segment))};
        const auto k = uint32_t(lesser<size_t>(output.k, keys.len));
        if (k <= output.first) return;

        const bool joins_slices = slices > 1 && !lists_slices;
        uint32_t listed = joins_slices ? join_slices(segment, list) : 0;
        // If the slices' lists do not serve, the first block goes on alone.
        const bool shares_results = joins_slices && listed >= k && listed <= capacity;
        if (joins_slices && !shares_results && slice != 0) return;
        bool may_sample = !joins_slices && k <= max_k;
        // The keys that come before those of the list.
        uint32_t before = 0;
#pragma unroll 1
        while (before + listed < k || listed > capacity) {
            const Range range =
                may_sample ? range_by_sample(keys, counters) : range_by_select(keys, counters);
            may_sample = false;
            if (threadIdx.x == 0) listed_count = 0;
            __syncthreads();
            with_key_word<Code>(input.keys.size, [&](auto word) {
                list_keys<decltype(word)>(keys, slice, lists_slices ? slices : 1, range, list, listed_count);
            });
            __syncthreads();
            listed = listed_count;
            before = range.before;
            __syncthreads();
            if (lists_slices) return save_slice(list, listed);
        }

        const uint32_t sharers = shares_results ? slices : 1;
        const auto first = uint32_t(output.first);
        const auto write_result = [&](uint32_t slot, Node node) {
            const uint32_t sorted_position = before + slot;
            if (sorted_position >= first && sorted_position < k)
                output.write(segment * output.per_segment() + (sorted_position - first), input, segment,
                             node.position);
        };
        const BucketSort<threads, capacity, digit_bits, Code> sort = {list, listed, counters};
        sort.visit_sorted((k - before) * slice / sharers, (k - before) * (slice + 1) / sharers, write_result);
    }

    __device__ void save_slice(const Node* list, uint32_t listed) const {
        if (threadIdx.x == 0) slice_counts[blockIdx.x] = listed;
        for (uint32_t i = threadIdx.x; i < lesser(listed, uint32_t(capacity)); i += threads)
            slice_lists[size_t(blockIdx.x) * capacity + i] = list[i];
    }

    // Copies the slices' lists into one, if they fit, and returns their whole count. Each warp helps with one
    // slice.
    __device__ uint32_t join_slices(size_t segment, Node* list) const {
        const uint32_t slice = warp() % slices;
        const uint32_t lane_count = lane() < slices ? slice_counts[segment * slices + lane()] : 0;
        const uint32_t inclusive = warp_inclusive_scan(lane_count, Add{});
        const uint32_t total = shuffle(inclusive, warp_lanes - 1);
        const uint32_t count = shuffle(lane_count, slice);
        const uint32_t begin = shuffle(inclusive, slice) - count;
        const Node* const slice_list = slice_lists + (segment * slices + slice) * capacity;
        const uint32_t copied = total <= capacity ? count : 0;
#pragma unroll tuning::block_select_loads
        for (uint32_t i = warp() / slices * warp_lanes + lane(); i < copied; i += threads / slices)
            list[begin + i] = slice_list[i];
        __syncthreads();
        return total;
    }

    // Sets each `nodes[j]` to the key at `position_of(j)`.
    template <unsigned Count, class PositionOf>
    __device__ void load_nodes(const Keys& keys, PositionOf position_of, Node (&nodes)[Count]) const {
#pragma unroll
        for (unsigned j = 0; j < Count; ++j) nodes[j].position = position_of(j);
        with_key_word<Code>(input.keys.size, [&](auto word) {
            const auto* words = reinterpret_cast<const decltype(word)*>(keys.data);
#pragma unroll
            for (unsigned j = 0; j < Count; ++j)
                nodes[j].rank = words[lesser(nodes[j].position, keys.len - 1)];
        });
#pragma unroll
        for (Node& node : nodes) node.rank = input.order.rank(node.rank);
    }

    template <class ForEachNode, class IsNarrowEnough>
    __device__ Range select(const Keys& keys, ForEachNode for_each_node, uint32_t count, uint32_t wanted,
                            IsNarrowEnough is_narrow_enough, uint32_t* counters) const {
        return block_radix_select<threads, digit_bits, Code>(
            for_each_node, count, unsigned(8 * input.keys.size), bit_length(keys.len), wanted,
            is_narrow_enough, counters);
    }

    __device__ static Range from_the_first(Range range) {
        return {{0, 0}, range.high, 0, range.before + range.count};
    }

    // The sample has a key at a random place in each of its equal stretches of the segment. A short segment
    // is its own sample.
    __device__ Range range_by_sample(const Keys& keys, uint32_t* counters) const {
        constexpr unsigned items = tuning::block_select_samples / threads;
        constexpr uint32_t most_samples = items * threads;
        const uint32_t samples = lesser(keys.len, most_samples);
        const bool is_whole = samples == keys.len;
        Node nodes[items];
        // An optimisation barrier. Without it, the positions are worked out before the caller's loop, and
        // spill.
        const uint32_t thread = vendor::opaque(threadIdx.x);
        const auto position_of = [&](unsigned j) {
            const uint32_t i = j * threads + thread;
            if (is_whole) return i;
            return uint32_t(uint64_t(i) * keys.len / most_samples + hash_below(i, keys.len / most_samples));
        };
        load_nodes(keys, position_of, nodes);
        const auto for_each_node = [&](auto function) {
#pragma unroll
            for (const Node& node : nodes)
                if (node.position < keys.len) function(node);
        };

        // The sample's share of the k first keys has about a Poisson distribution.
        const float expected = float(output.k) * float(samples) / float(keys.len);
        const float margin = tuning::block_select_deviations * (sqrtf(expected) + 1);
        const uint32_t wanted = is_whole ? uint32_t(output.k) - 1 : uint32_t(expected + margin);
        if (wanted >= samples) return {{0, 0}, Node::last(), 0, keys.len};
        const auto is_narrow_enough = [&](const Range& range) {
            return range.before + range.count - wanted <= uint32_t(margin / 2);
        };
        return from_the_first(select(keys, for_each_node, samples, wanted, is_narrow_enough, counters));
    }

    __device__ Range range_by_select(const Keys& keys, uint32_t* counters) const {
        constexpr unsigned loads = tuning::block_select_loads;
        const auto for_each_node = [&](auto function) {
#pragma unroll 1
            for (uint32_t first = threadIdx.x; first < keys.len; first += loads * threads) {
                Node nodes[loads];
                load_nodes(
                    keys, [&](unsigned j) { return first + j * threads; }, nodes);
#pragma unroll
                for (const Node& node : nodes)
                    if (node.position < keys.len) function(node);
            }
        };
        const bool is_one_key = output.per_segment() == 1;
        const auto is_narrow_enough = [&](const Range& range) {
            return range.count + (is_one_key ? 0 : range.before) <= capacity;
        };
        const Range range =
            select(keys, for_each_node, keys.len, uint32_t(output.k) - 1, is_narrow_enough, counters);
        return is_one_key ? range : from_the_first(range);
    }

    // Lists the keys within the range from one of so many `parts` of the segment, in any order. It counts
    // them all, even those that do not fit.
    template <class W>
    __device__ void list_keys(const Keys& keys, uint32_t part, uint32_t parts, const Range& range, Node* list,
                              uint32_t& listed_count) const {
        constexpr unsigned width = Vector<W>::width;
        // A thread's flags are one word.
        constexpr unsigned loads = lesser(tuning::block_select_loads, 32 / width);
        // The parts take rounds of this many in turn.
        constexpr unsigned round_vectors = loads * threads;
        const auto view = VectorView<W>::of(keys.data, keys.len);
        const auto vector_count = uint32_t(view.vector_count());
        const Code span = range.high.rank - range.low.rank;
#pragma unroll 1
        for (uint32_t first = part * round_vectors + threadIdx.x; first < vector_count;
             first += parts * round_vectors) {
            Vector<W> loaded[loads];
            view.load(loaded, first, threads, W(input.order.last_key()));
            // A quick test of the ranks flags a few keys. Past the bound's position, a key that ties with it
            // is out.
            const bool ties_are_out = first * width > size_t(range.high.position) + view.begin && span > 0;
            const Code flagged_span = span - ties_are_out;
            uint32_t flags = 0;
#pragma unroll
            for (unsigned item = 0; item < loads * width; ++item) {
                const Code rank = input.order.rank(loaded[item / width][item % width]);
                if (rank - range.low.rank <= flagged_span) flags |= 1u << item;
            }

            // Those are read again, from the cache, since registers cannot be indexed.
            while (flags != 0) {
                const unsigned item = bit_length(flags) - 1;
                flags ^= 1u << item;
                const uint32_t position = (first + item / width * threads) * width + item % width;
                if (!view.holds(position)) continue;
                const Node node = {position - uint32_t(view.begin), input.order.rank(view.aligned[position])};
                if (!range.holds(node)) continue;
                const uint32_t slot = atomicAdd(&listed_count, 1u);
                if (slot < capacity) list[slot] = node;
            }
        }
    }
};

}  // namespace rocprim_shim
