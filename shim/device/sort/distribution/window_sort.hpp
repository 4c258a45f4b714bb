// Computes: a sort of words in shared memory that are nearly in order already.
// Method: each thread sorts a window of 16 words in its registers, by a sorting network. The thread then
//   merges the second half of its window with the first half of the next, which it gets by shuffles. Those
//   two steps are a round, and rounds repeat until all the words are in order. One round is enough if the
//   words lie in bins of up to 8, and the bins are in order.
// Shared memory: the words, and `wanted_round`, by which a thread asks for another round.
// Barriers: after each step.
#pragma once
#include "device/core/vectors.hpp"
#include "device/sort/network.hpp"

namespace rocprim_shim::distribution {

constexpr unsigned window_len = network_items;

// An array with 16 bytes of padding after each 128 bytes. Threads that each read a window by vector loads
// then use different banks.
template <class W, unsigned Len>
struct alignas(vector_bytes) WindowArray {
    static constexpr unsigned vector_len = vector_bytes / sizeof(W);
    static constexpr unsigned line_len = cache_line_bytes / sizeof(W);
    W words[Len + Len / line_len * vector_len];

    __device__ static uint32_t offset(uint32_t index) { return index + index / line_len * vector_len; }
    __device__ W& operator[](uint32_t index) { return words[offset(index)]; }
    // The word `first + 32 * k`, in a form that lets the compiler fold k's term into a constant.
    __device__ W& item(uint32_t first, unsigned k) { return words[offset(first) + offset(k * warp_lanes)]; }

    // These move a window, or half of one. `first` must be a multiple of 8.
    template <unsigned Count = window_len>
    __device__ void read_window(uint32_t first, W* window) {
        for_each_vector<Count>(first, [&](Words& vector, unsigned k) {
            const Words copy = vector;
#pragma unroll
            for (unsigned j = 0; j < vector_len; ++j) window[k + j] = copy.words[j];
        });
    }

    template <unsigned Count = window_len>
    __device__ void write_window(uint32_t first, const W* window) {
        for_each_vector<Count>(first, [&](Words& vector, unsigned k) {
            Words copy;
#pragma unroll
            for (unsigned j = 0; j < vector_len; ++j) copy.words[j] = window[k + j];
            vector = copy;
        });
    }

private:
    using Words = WordVector<W>;

    // There may be padding between the halves of a window, but not within a half.
    template <unsigned Count, class Function>
    __device__ void for_each_vector(uint32_t first, Function function) {
        constexpr unsigned half = window_len / 2;
#pragma unroll
        for (unsigned k = 0; k < Count; k += vector_len)
            function(reinterpret_cast<Words&>(words[offset(first + k / half * half) + k % half]), k);
    }
};

template <class W, unsigned Len>
struct WindowSort {
    WindowArray<W, Len>& words;
    // The number of words, which is a multiple of `window_len`.
    uint32_t len;
    // The last round that a thread has asked for. It must start at 0.
    uint32_t& wanted_round;

    // Returns false if `max_rounds` rounds were not enough. If `wraps` is set, this thread subtracts its
    // `origin` from the words while it compares them. Every thread of the block must call it.
    __device__ bool sort(uint32_t max_rounds, bool wraps, W origin) const {
        const Comparer comparer = {wraps, origin};
        const uint32_t first = threadIdx.x * window_len;

        const bool is_warp_busy = warp() * warp_lanes * window_len < len;
#pragma unroll 1
        for (uint32_t round = 1; round <= max_rounds; ++round) {
            W window[window_len] = {};
            if (first < len) sort_own(first, comparer, window);
            __syncthreads();
            if (is_warp_busy && !merge_with_next(first, comparer, window))
                atomicMax(&wanted_round, round + 1);
            __syncthreads();
            if (wanted_round <= round) return true;
        }
        return false;
    }

private:
    static constexpr unsigned half = window_len / 2;

    struct Comparer {
        bool wraps;
        W origin;

        template <class Network>
        __device__ void run(W (&window)[window_len], Network network) const {
            if (wraps) add(-origin, window);
            network();
            if (wraps) add(origin, window);
        }

        __device__ static void add(W term, W (&window)[window_len]) {
#pragma unroll
            for (W& word : window) word += term;
        }
    };

    // Leaves the sorted window in `window`. A warp's first lane also writes its first half back, for the
    // previous warp.
    __device__ void sort_own(uint32_t first, Comparer comparer, W (&window)[window_len]) const {
        words.read_window(first, window);
        comparer.run(window, [&] { sort_in_thread(window); });
        if (lane() == 0) words.template write_window<half>(first, window);
    }

    // Returns whether the merge left both end words in place. Both are then still in order with the words
    // beyond. Every lane of the warp must call it.
    __device__ bool merge_with_next(uint32_t first, Comparer comparer, const W (&own)[window_len]) const {
        W window[window_len];
#pragma unroll
        for (unsigned k = 0; k < half; ++k) {
            window[k] = own[half + k];
            window[half + k] = shuffle(own[k], (lane() + 1) % warp_lanes);
        }
        if (first + window_len == len) words.template write_window<half>(first + half, window);
        if (first + window_len >= len) return true;
        if (lane() == warp_lanes - 1) words.template read_window<half>(first + window_len, window + half);
        const W least = window[0];
        const W greatest = window[window_len - 1];
        comparer.run(window, [&] { merge_in_thread<half>(window); });
        words.write_window(first + half, window);
        return window[0] == least && window[window_len - 1] == greatest;
    }
};

}  // namespace rocprim_shim::distribution
