// Computes: by one block, a list in shared memory that holds the wanted keys of a segment, and few
//   other keys.
// Method: selection by sampling (after Floyd and Rivest, 1975).
//   1. A sample gives an upper bound. Very likely the first k keys in sorted order are within the bound, and
//      not many more keys are.
//   2. One read of the segment lists the keys within the bound.
//   3. If those keys are too few, or too many for the list, a radix select of the whole segment gives a bound
//      that cannot fail, and step 2 runs again. So the sample affects only the speed, never the result.
//   Keys are compared by rank (the code of `KeyOrder::rank`) and then by position, so a bound can fall among
//   equal keys. A single wanted key may lie at a sorted position that is too far for the list to reach. There
//   is then no sample, and the radix select gives a lower and an upper bound around that key.
// Shared memory: the caller's list and counters, and the length of the list.
// Barriers: one after the length is cleared, one after the list is filled, one after the length is read, and
//   those of block_radix_select.hpp.
#pragma once

#include "device/core/hash.hpp"
#include "device/core/vectors.hpp"
#include "device/top/block_radix_select.hpp"
#include "device/top/results.hpp"
#include "device/top/tuning.hpp"

namespace rocprim_shim {

// The part of the segment's sorted order that a list covers.
struct Listed {
    // The number of keys that sort before every key of the list.
    uint32_t before;
    // The number of keys within the bounds, including any that did not fit the list.
    uint32_t count;
};

// Every thread of the block must make each call.
template <class Code>
struct SegmentLister {
    using Node = Candidate<Code>;
    using Range = CandidateRange<Code>;

    static constexpr unsigned threads = tuning::block_select_threads;
    static constexpr unsigned capacity = tuning::block_select_list_bytes / sizeof(Node);
    static constexpr unsigned digit_bits = tuning::block_select_digit_bits;
    // The largest k for which a sample is used. The other half of the list is room for the sample's error.
    static constexpr unsigned max_k = capacity / 2;

    struct Shared {
        Node list[capacity];
        // The radix select uses these counters first, and the bucket sort then reuses them.
        uint32_t counters[1 << digit_bits];
    };

    const TopInput<Code>& input;
    const TopOutput& output;
    Shared& shared;
    // The segment's keys, which are fewer than 2^31.
    const char* keys;
    uint32_t len;

    // The sorted position at which the segment's results end. That is `output.k`, unless the segment
    // is shorter.
    __device__ uint32_t k() const { return uint32_t(lesser<size_t>(output.k, len)); }
    __device__ bool has_results() const { return k() > output.first; }
    __device__ bool holds_results(Listed listed) const {
        return listed.before + listed.count >= k() && listed.count <= capacity;
    }

    // Lists the wanted keys by steps 1 to 3 of the method. Without `may_sample`, it starts at step 3.
    __device__ Listed list_results(bool may_sample) const {
        // This is a loop so that the code of `list_range` appears once. There are at most two iterations,
        // since the range from the radix select always holds the results.
#pragma unroll 1
        for (;; may_sample = false) {
            const Listed listed = list_range(may_sample ? range_by_sample(0, 1) : range_by_select(), 0, 1);
            if (holds_results(listed)) return listed;
        }
    }

    // Steps 1 and 2 of the method, for slice number `slice` of the segment's `slices`. The block of every
    // slice takes the same sample, and so gets the same bound.
    __device__ Listed list_slice(uint32_t slice, uint32_t slices) const {
        return list_range(range_by_sample(slice, slices), slice, slices);
    }

private:
    __device__ Listed list_range(const Range& range, uint32_t slice, uint32_t slices) const {
        __shared__ uint32_t listed_count;
        if (threadIdx.x == 0) listed_count = 0;
        __syncthreads();
        with_key_word<Code>(input.keys.size, [&](auto word) {
            list_keys<decltype(word)>(range, slice, slices, listed_count);
        });
        __syncthreads();
        const Listed listed = {range.before, listed_count};
        __syncthreads();
        return listed;
    }

    // Sets each `nodes[j]` to the key at `position_of(j)`.
    template <unsigned Count, class PositionOf, class Meanwhile>
    __device__ void load_nodes(PositionOf position_of, Node (&nodes)[Count], Meanwhile meanwhile) const {
#pragma unroll
        for (unsigned j = 0; j < Count; ++j) nodes[j].position = position_of(j);
        with_key_word<Code>(input.keys.size, [&](auto word) {
            const auto* words = reinterpret_cast<const decltype(word)*>(keys);
#pragma unroll
            for (unsigned j = 0; j < Count; ++j) nodes[j].rank = words[lesser(nodes[j].position, len - 1)];
        });
        meanwhile();
#pragma unroll
        for (Node& node : nodes) node.rank = input.order.rank(node.rank);
    }

    template <class ForEachNode, class IsNarrowEnough>
    __device__ Range select(ForEachNode for_each_node, uint32_t count, uint32_t wanted,
                            IsNarrowEnough is_narrow_enough) const {
        return block_radix_select<threads, digit_bits, Code>(for_each_node, count,
                                                             unsigned(8 * input.keys.size), bit_length(len),
                                                             wanted, is_narrow_enough, shared.counters);
    }

    // Starts to fetch a cache line of the slice for each thread, so that those keys arrive while the block
    // selects in the sample. `list_keys` says how the slices are interleaved.
    __device__ void prefetch_slice(uint32_t slice, uint32_t slices) const {
        constexpr unsigned lines_per_turn = threads * vector_bytes / cache_line_bytes;
        const uint32_t turn = threadIdx.x / lines_per_turn * slices + slice;
        const size_t offset = (turn * lines_per_turn + threadIdx.x % lines_per_turn) * cache_line_bytes;
        if (offset < len * input.keys.size) vendor::prefetch(keys + offset);
    }

    // Extends the range downwards, to start at the first key in sorted order.
    __device__ static Range from_the_first(Range range) {
        return {{0, 0}, range.high, 0, range.before + range.count};
    }

    // Where the k-th key is expected in a sample. The number of sampled keys that are among the first k has
    // roughly a Poisson distribution. All of this struct's numbers count sampled keys.
    struct Forecast {
        float per_key;
        float expected;
        float margin;

        // What the list can hold beyond the bound's margin, and a like margin for the keys within the bound.
        __device__ float room() const { return capacity * per_key - (expected + 2 * margin); }
    };

    __device__ Forecast forecast(uint32_t samples) const {
        const float per_key = float(samples) / float(len);
        const float expected = float(output.k) * per_key;
        return {per_key, expected, tuning::block_select_deviations * (sqrtf(expected) + 1)};
    }

    // Step 1. The sample is stratified: the segment is cut into equal stretches, and each stretch gives one
    // key from a pseudo-random place. A short segment is its own sample. Half the sample is quicker to load,
    // and serves if its looser bound still leaves room in the list.
    __device__ Range range_by_sample(uint32_t slice, uint32_t slices) const {
        constexpr unsigned items = tuning::block_select_samples / threads;
        constexpr unsigned most_bits = constant_bit_length(items * threads - 1);
        const bool is_whole = len <= 1u << most_bits;
        const unsigned bits =
            !is_whole && forecast(1u << (most_bits - 1)).room() > 0 ? most_bits - 1 : most_bits;
        const uint32_t samples = lesser(len, 1u << bits);
        Node nodes[items];
        // An optimisation barrier. Without it, the compiler hoists the positions out of the loop in
        // `list_results`, and registers spill.
        const uint32_t thread = vendor::opaque(threadIdx.x);
        const auto position_of = [&](unsigned j) {
            const uint32_t i = j * threads + thread;
            if (is_whole) return i;
            return i < samples ? uint32_t((uint64_t(i) * len >> bits) + hash_below(i, len >> bits)) : len;
        };
        load_nodes(position_of, nodes, [&] { prefetch_slice(slice, slices); });
        const auto for_each_node = [&](auto function) {
#pragma unroll
            for (const Node& node : nodes)
                if (node.position < len) function(node);
        };

        const Forecast kth = forecast(samples);
        const uint32_t wanted = is_whole ? uint32_t(output.k) - 1 : uint32_t(kth.expected + kth.margin);
        if (wanted >= samples) return {{0, 0}, Node::last(), 0, len};
        // A few more keys in the list cost less than another pass of the select, as long as they will fit.
        const float cheap_samples =
            lesser(kth.room() - kth.margin, tuning::block_select_spare_keys * kth.per_key);
        const auto spare_samples = uint32_t(greater(kth.margin / 2, cheap_samples));
        const auto is_narrow_enough = [&](const Range& range) {
            return range.before + range.count - wanted <= spare_samples;
        };
        return from_the_first(select(for_each_node, samples, wanted, is_narrow_enough));
    }

    // Step 3. Returns a range that holds the wanted keys and fits the list.
    __device__ Range range_by_select() const {
        constexpr unsigned loads = tuning::block_select_loads;
        const auto for_each_node = [&](auto function) {
#pragma unroll 1
            for (uint32_t first = threadIdx.x; first < len; first += loads * threads) {
                Node nodes[loads];
                load_nodes([&](unsigned j) { return first + j * threads; }, nodes, [] {});
#pragma unroll
                for (const Node& node : nodes)
                    if (node.position < len) function(node);
            }
        };
        const bool is_one_key = output.per_segment() == 1;
        const auto is_narrow_enough = [&](const Range& range) {
            return range.count + (is_one_key ? 0 : range.before) <= capacity;
        };
        const Range range = select(for_each_node, len, uint32_t(output.k) - 1, is_narrow_enough);
        return is_one_key ? range : from_the_first(range);
    }

    // Step 2. Lists the keys of one slice that are within the range, in any order. `listed_count` counts
    // every such key, even one that does not fit the list.
    template <class W>
    __device__ void list_keys(const Range& range, uint32_t slice, uint32_t slices,
                              uint32_t& listed_count) const {
        constexpr unsigned width = Vector<W>::width;
        // A thread has a flag for each key that it loads, and the flags must fit one word.
        constexpr unsigned loads = lesser(tuning::block_select_loads, 32 / width);
        // The slices are interleaved: each takes a vector for each thread in turn.
        const uint32_t step = slices * threads;
        const auto view = VectorView<W>::of(keys, len);
        const auto vector_count = uint32_t(view.vector_count());
        const Code span = range.high.rank - range.low.rank;
#pragma unroll 1
        for (uint32_t first = slice * threads + threadIdx.x; first < vector_count; first += loads * step) {
            Vector<W> loaded[loads];
            view.load(loaded, first, step, W(input.order.last_key()));
            // A quick test of the ranks alone flags the few keys that may be in the range. Past the upper
            // bound's position, a key with the same rank as that bound is outside the range.
            const bool ties_are_out = first * width > size_t(range.high.position) + view.begin && span > 0;
            const Code flagged_span = span - ties_are_out;
            uint32_t flags = 0;
#pragma unroll
            for (unsigned item = 0; item < loads * width; ++item) {
                const Code rank = input.order.rank(loaded[item / width][item % width]);
                if (rank - range.low.rank <= flagged_span) flags |= 1u << item;
            }

            // The flagged keys are read again, from the cache, since registers cannot be indexed dynamically.
            while (flags != 0) {
                const unsigned item = bit_length(flags) - 1;
                flags ^= 1u << item;
                const uint32_t position = (first + item / width * step) * width + item % width;
                if (!view.holds(position)) continue;
                const Node node = {position - uint32_t(view.begin), input.order.rank(view.aligned[position])};
                if (!range.holds(node)) continue;
                const uint32_t slot = atomicAdd(&listed_count, 1u);
                if (slot < capacity) shared.list[slot] = node;
            }
        }
    }
};

}  // namespace rocprim_shim
