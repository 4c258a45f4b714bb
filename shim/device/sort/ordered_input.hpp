// Computes: whether a whole array is sorted already, or strictly reversed; and if so, the sort's result.
// Method: the check and the move are steps of other kernels, so they cost no launch. A sort's first kernel
//   has an extra block for each slice of the keys, which compares neighbours and writes a verdict. A warp
//   stops once it has seen a key that falls and a key that does not, so most inputs cost one round of loads.
//   Later kernels read the verdicts. One of them copies or reverses the columns, and the others do nothing.
// Shared memory and barriers: `check_slice` has those of a block reduction.
#pragma once
#include "device/block/collectives.hpp"
#include "device/sort/column.hpp"
#include "device/sort/tuning.hpp"

namespace rocprim_shim {

enum class InputOrder { Mixed, Sorted, Reversed };

struct OrderVerdicts {
    static constexpr unsigned slices = warp_lanes * sizeof(uint64_t);
    // The bits of a verdict: whether a key of the slice has a greater rank than the next key, and whether
    // a key does not.
    static constexpr uint32_t falls = 1;
    static constexpr uint32_t holds = 2;
    // A byte for each slice, or null if the sort makes no check.
    uint8_t* bytes;

    // The extra blocks that the first kernel needs.
    SHIM_FN unsigned blocks() const { return bytes ? slices : 0; }

    // `len` is at least 2. Every thread of the block must call it.
    template <unsigned Threads, class Code>
    __device__ void check_slice(uint32_t slice, const KeyOrder<Code>& order, LoadWord keys,
                                uint32_t len) const {
        constexpr unsigned items = tuning::ordered_check_bytes / sizeof(Code);
        const uint32_t last_pair = len - 2;
        const uint32_t slice_len = (last_pair / (slices * warp_lanes) + 1) * warp_lanes;
        const uint32_t end = (slice + 1) * slice_len;
        uint32_t verdict = 0;
        with_key_word<Code>(keys.size, [&](auto word) {
            const auto* const words = static_cast<const decltype(word)*>(keys.data);
#pragma unroll 1
            for (uint32_t first = slice * slice_len + warp() * items * warp_lanes;
                 first < end && verdict != (falls | holds); first += Threads * items) {
                bool has_fall = false;
                bool has_hold = false;
#pragma unroll
                for (unsigned k = 0; k < items; ++k) {
                    const auto* const pair = words + lesser(first + k * warp_lanes + lane(), last_pair);
                    const bool is_fall = order.rank(pair[0]) > order.rank(pair[1]);
                    has_fall |= is_fall;
                    has_hold |= !is_fall;
                }
                verdict |= (vendor::ballot(has_fall) ? falls : 0) | (vendor::ballot(has_hold) ? holds : 0);
            }
        });
        verdict = block_reduce<Threads>(verdict, [](uint32_t a, uint32_t b) { return a | b; });
        if (threadIdx.x == 0) bytes[slice] = uint8_t(verdict);
    }

    // For a kernel after the first. Every lane of the warp must call it.
    __device__ InputOrder found() const {
        if (!bytes) return InputOrder::Mixed;
        constexpr uint64_t in_each_byte = all_ones<uint64_t> / all_ones<uint8_t>;
        const uint64_t own = reinterpret_cast<const uint64_t*>(bytes)[lane()];
        if (vendor::ballot((own & falls * in_each_byte) != 0) == 0) return InputOrder::Sorted;
        if (vendor::ballot((own & holds * in_each_byte) != 0) == 0) return InputOrder::Reversed;
        return InputOrder::Mixed;
    }
};

// Writes the output of a column whose keys are sorted or reversed. Every thread of the grid must call it. A
// thread takes pairs of elements that mirror each other, so the input may be the output. With a null input,
// an element is its own index.
template <unsigned Threads>
__device__ void move_ordered(InputOrder found, const Column& column, uint32_t len) {
    constexpr unsigned pairs = tuning::ordered_move_pairs;
    const bool is_reversed = found == InputOrder::Reversed;
    if (!column.output || (column.is_in_place() && !is_reversed)) return;
    const uint32_t half = (len + 1) / 2;
    with_word(column.size, [&](auto word) {
        using W = decltype(word);
        const auto element = [&](uint32_t index) {
            return column.input ? column.input_as<W>()[index] : W(index);
        };
#pragma unroll 1
        for (uint32_t first = blockIdx.x * Threads * pairs; first < half;
             first += gridDim.x * Threads * pairs) {
            W fronts[pairs] = {};
            W backs[pairs] = {};
#pragma unroll
            for (unsigned k = 0; k < pairs; ++k) {
                const uint32_t index = first + striped<Threads>(k);
                if (index >= half) continue;
                fronts[k] = element(index);
                backs[k] = element(len - 1 - index);
            }
#pragma unroll
            for (unsigned k = 0; k < pairs; ++k) {
                const uint32_t index = first + striped<Threads>(k);
                if (index >= half) continue;
                column.output_as<W>()[index] = is_reversed ? backs[k] : fronts[k];
                column.output_as<W>()[len - 1 - index] = is_reversed ? fronts[k] : backs[k];
            }
        }
    });
}

// The move of both columns.
struct OrderedColumns {
    Column keys;
    Column values;
    uint32_t len;

    template <unsigned Threads>
    __device__ void move(InputOrder found) const {
#pragma unroll 1
        for (int column = 0; column < 2; ++column)
            move_ordered<Threads>(found, choose(column == 0, keys, values), len);
    }
};

}  // namespace rocprim_shim
