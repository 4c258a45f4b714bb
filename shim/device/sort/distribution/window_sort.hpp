// Computes: a sort of words in shared memory that are nearly in order already.
// Method: each thread sorts a window of 16 words in its registers, by a sorting network. The thread then
//   merges the second half of its window with the first half of the next window. Those two steps are a round,
//   and rounds repeat until all the words are in order. One round is enough if the words lie in bins of up to
//   8, and the bins are in order.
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

    // `first` must be a multiple of 8.
    __device__ void read_window(uint32_t first, W (&window)[window_len]) {
        for_each_vector(first, [&](Words& vector, unsigned k) {
            const Words copy = vector;
#pragma unroll
            for (unsigned j = 0; j < vector_len; ++j) window[k + j] = copy.words[j];
        });
    }

    __device__ void write_window(uint32_t first, const W (&window)[window_len]) {
        for_each_vector(first, [&](Words& vector, unsigned k) {
            Words copy;
#pragma unroll
            for (unsigned j = 0; j < vector_len; ++j) copy.words[j] = window[k + j];
            vector = copy;
        });
    }

private:
    struct alignas(vector_bytes) Words {
        W words[vector_len];
    };

    // There may be padding between the halves of a window, but not within a half.
    template <class Function>
    __device__ void for_each_vector(uint32_t first, Function function) {
        constexpr unsigned half = window_len / 2;
#pragma unroll
        for (unsigned k = 0; k < window_len; k += vector_len)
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

    // Returns false if `max_rounds` rounds were not enough. `origin(first)` is subtracted from the words of
    // the window at `first` while they are compared. Every thread of the block must call it.
    template <class Origin>
    __device__ bool sort(uint32_t max_rounds, Origin origin) const {
        const uint32_t first = threadIdx.x * window_len;
        const uint32_t middle = first + window_len / 2;
#pragma unroll 1
        for (uint32_t round = 1; round <= max_rounds; ++round) {
            if (first < len)
                with_window(first, origin(first), [](W(&window)[window_len]) { sort_in_thread(window); });
            __syncthreads();
            if (first + window_len < len) {
                with_window(middle, origin(middle), [&](W(&window)[window_len]) {
                    const W least = window[0];
                    const W greatest = window[window_len - 1];
                    merge_in_thread<window_len / 2>(window);
                    // If the merge changed neither end word, both are still in order with the words outside
                    // this window.
                    if (window[0] != least || window[window_len - 1] != greatest)
                        atomicMax(&wanted_round, round + 1);
                });
            }
            __syncthreads();
            if (wanted_round <= round) return true;
        }
        return false;
    }

    template <class Function>
    __device__ void with_window(uint32_t first, W origin, Function function) const {
        W window[window_len];
        words.read_window(first, window);
#pragma unroll
        for (W& word : window) word -= origin;
        function(window);
#pragma unroll
        for (W& word : window) word += origin;
        words.write_window(first, window);
    }
};

}  // namespace rocprim_shim::distribution
