// Sorts short rows by counting, for each key, those of its row that come before it. That needs no padding,
// so it beats the network on rows that would leave nearly half of their slots empty.
#pragma once
#include "ranks.hpp"
#include "sort_column.hpp"
#include "support/call.hpp"

namespace rocprim_shim::kernels {

// Keys have at most 4 bytes. Values are absent, or words of 4 or 8 bytes.
struct CountInRows {
    // The lengths that the network pads to 32, and does not sort as quickly, on an H100.
    static constexpr uint32_t shortest = 17, longest = 22;
    static constexpr unsigned items = 4;

    // The rows have no gaps between them.
    uint32_t row_len, len;
    Ranks<uint32_t> ranks;
    Column keys, values;

    // A block takes `items` rounds of whole rows.
    SHIM_FN uint32_t round_len() const { return block_threads / row_len * row_len; }

    __device__ void operator()() const {
        __shared__ uint32_t shared[items][block_threads];
        const uint32_t index = threadIdx.x % row_len, row = threadIdx.x - index;
        uint32_t from[items], to[items], own[items];
        bool filled[items];
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            const uint32_t start = blockIdx.x * items * round_len(),
                           i = start + k * round_len() + threadIdx.x;
            filled[k] = threadIdx.x < round_len() && i < len;
            from[k] = filled[k] ? i : start, to[k] = from[k] - index;
        }
        const auto load = [&](const Column& column, auto word, auto& data) {
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                data[k] = reinterpret_cast<const decltype(word)*>(column.input)[from[k]];
        };
        const auto store = [&](const Column& column, auto word, const auto& data) {
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if (filled[k]) column.before<decltype(word)>(0)[to[k]] = decltype(word)(data[k]);
        };
        uint32_t bits[items];
        uint64_t data[items] = {};
        with_key_word<uint32_t>(keys.size, [&](auto word) { load(keys, word, bits); });
        if (values.size == 4) load(values, uint32_t{}, data);
        if (values.size == 8) load(values, uint64_t{}, data);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) shared[k][threadIdx.x] = own[k] = ranks(bits[k]);
        __syncthreads();
        if (threadIdx.x >= round_len()) return;

#pragma unroll
        for (uint32_t other = 0; other < longest; ++other) {
            if (other >= shortest && other >= row_len) break;
#pragma unroll
            for (unsigned k = 0; k < items; ++k)
                if ((uint64_t(shared[k][row + other]) << 32 | other) < (uint64_t(own[k]) << 32 | index))
                    ++to[k];
        }
        with_key_word<uint32_t>(keys.size, [&](auto word) { store(keys, word, bits); });
        if (values.size == 4) store(values, uint32_t{}, data);
        if (values.size == 8) store(values, uint64_t{}, data);
    }
};

}  // namespace rocprim_shim::kernels
