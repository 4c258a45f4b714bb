// One pass of a radix sort whose key size, value size and length are all run-time data. It is several times
// slower than the vendors' sorts. It serves what they cannot without a copy of the data or a 32-bit index: a
// value of any size, moved between the caller's two buffers.
#pragma once
#include "block.hpp"
#include "columns.hpp"
#include "support/segments.hpp"

namespace rocprim_shim::kernels {

struct DigitPass {
    static constexpr unsigned digit_bits = 4, digits = 1 << digit_bits, items = 8,
                              tile = items * block_threads;
    // Each block adds up the counts of all the others, so more would cost more than they gain.
    static constexpr size_t max_chunks = 1024;

    // A 16-bit count for each digit.
    struct Counts {
        uint64_t words[digits / 4];
        __device__ unsigned of(unsigned digit) const {
            uint64_t word = 0;
#pragma unroll
            for (unsigned w = 0; w < digits / 4; ++w) word = w == digit / 4 ? words[w] : word;
            return unsigned(word >> digit % 4 * 16 & 0xFFFF);
        }
        __device__ void count(unsigned digit) {
#pragma unroll
            for (unsigned w = 0; w < digits / 4; ++w) words[w] += uint64_t(w == digit / 4) << digit % 4 * 16;
        }
        __device__ Counts operator+(Counts other) const {
#pragma unroll
            for (unsigned w = 0; w < digits / 4; ++w) other.words[w] += words[w];
            return other;
        }
    };

    // A whole array is cut into chunks, which are counted in one launch and moved in the next. A segment is
    // counted and moved by one block.
    enum class Phase { CountChunks, MoveChunks, Segments };

    Phase phase;
    Segments pieces;
    size_t len;
    size_t* chunk_counts;  // [chunk][digit]
    Order<uint64_t> order;
    unsigned shift, mask;
    LoadLow key;
    StoreLow store_key;
    Mover move_value;

    __device__ unsigned digit(uint64_t bits) const { return unsigned(order.rank(bits) >> shift) & mask; }

    // Adds the range's count of each digit to `next`. With `moving`, `next` holds where each digit goes.
    __device__ void sweep(size_t begin, size_t end, size_t* next, bool moving) const {
        for (size_t start = begin; start < end; start += tile) {
            const size_t first = start + threadIdx.x * items, last = lesser(first + items, end);
            Counts own = {}, total = {};
            for (size_t i = first; i < last; ++i) own.count(digit(key(i)));
            Counts before = block_exclusive_scan(own, total, Add{});
            for (size_t i = first; moving && i < last; ++i) {
                const uint64_t bits = key(i);
                const unsigned d = digit(bits);
                const size_t to = next[d] + before.of(d);
                store_key(to, bits), move_value(to, i);
                before.count(d);
            }
            __syncthreads();
            if (threadIdx.x < digits) next[threadIdx.x] += total.of(threadIdx.x);
            __syncthreads();
        }
    }

    __device__ void operator()() const {
        __shared__ size_t totals[digits], next[digits];
        const unsigned d = threadIdx.x;
        for (size_t piece = blockIdx.x; piece < pieces.count; piece += gridDim.x) {
            const size_t begin = pieces.begin(piece), end = lesser(pieces.end(piece), len);
            if (d < digits) totals[d] = 0;
            size_t start = phase == Phase::Segments ? begin : 0;
            if (phase != Phase::MoveChunks) {
                sweep(begin, end, totals, false);
            } else if (d < digits) {
                for (size_t chunk = 0; chunk < pieces.count; ++chunk) {
                    if (chunk == piece) start = totals[d];
                    totals[d] += chunk_counts[chunk * digits + d];
                }
            }
            if (phase == Phase::CountChunks) {
                if (d < digits) chunk_counts[piece * digits + d] = totals[d];
                continue;
            }
            __syncthreads();
            if (d < digits) {
                for (unsigned lower = 0; lower < d; ++lower) start += totals[lower];
                next[d] = start;
            }
            __syncthreads();
            sweep(begin, end, next, true);
        }
    }
};

}  // namespace rocprim_shim::kernels
