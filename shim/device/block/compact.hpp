// Computes: the outputs of a selection, in order, from a bitmap whose counts have been scanned.
// Method: stream compaction. A block scan gives each thread its place in a list of the tile's chosen
//   elements. The threads then copy the listed elements in striped order, so that their stores coalesce. A
//   wide element is copied in parts, as `CopyElement` describes. For very wide elements, several blocks make
//   the same list and share the copying.
// Shared memory: the list, and what the block scan uses.
// Barriers: one after the list is written.
#pragma once
#include "device/block/bitmap.hpp"
#include "device/block/runs.hpp"

namespace rocprim_shim {

// What a selection writes for each chosen element. An output is absent if its pointer is null or
// its size is 0.
struct SelectionOutputs {
    CopyElement payload;
    RunKeys keys;
    StoreWord indices;
    // Receives the index of each chosen element, and then the input's length. When the chosen elements are
    // the heads of runs, these are the runs' offsets.
    uint32_t* offsets;
    uint64_t* count;

    // Writes the outputs other than the payload, from position `to` on. The chosen elements are at
    // `tile_begin + chosen[i]`, for each i below `chosen_count`.
    __device__ void describe(uint32_t to, uint32_t tile_begin, const uint16_t* chosen,
                             uint32_t chosen_count) const {
        constexpr unsigned loads = tuning::compact_key_loads;
#pragma unroll 1
        for (uint32_t first = threadIdx.x; first < chosen_count; first += loads * block_threads) {
            uint32_t sources[loads];
#pragma unroll
            for (unsigned k = 0; k < loads; ++k)
                sources[k] = tile_begin + chosen[lesser(first + k * block_threads, chosen_count - 1)];
            // Writes `value_of(k)` for each item that exists.
            const auto write = [&](StoreWord output, auto value_of) {
                with_word(output.size, [&](auto word) {
                    using W = decltype(word);
#pragma unroll
                    for (unsigned k = 0; k < loads; ++k)
                        if (first + k * block_threads < chosen_count)
                            static_cast<W*>(output.data)[to + first + k * block_threads] = W(value_of(k));
                });
            };
            const auto source_of = [&](unsigned k) { return sources[k]; };
            if (keys.store.data) {
                uint64_t loaded[loads];
                keys.input.load_items(source_of, loaded);
                write(keys.store, [&](unsigned k) { return keys.of_head(loaded[k]); });
            }
            if (indices.data) write(indices, source_of);
            if (offsets) write({offsets, sizeof *offsets}, source_of);
        }
    }

    __device__ void finish(uint32_t chosen_count, uint32_t input_len) const {
        *count = chosen_count;
        if (offsets) offsets[chosen_count] = input_len;
    }
};

struct Compact {
    static constexpr LaunchShape shape = {};
    Bitmap bitmap;
    // For the second half of a partition: chooses the elements that failed the test, and writes them after
    // the elements that passed.
    bool takes_rejected;
    SelectionOutputs outputs;
    uint32_t blocks_per_tile;

    __device__ void operator()() const {
        __shared__ uint16_t chosen[bitmap_tile];
        const uint32_t tile = blockIdx.x / blocks_per_tile;
        const uint32_t tile_begin = tile * bitmap_tile;
        uint32_t flags = bitmap.thread_flags(tile);
        uint32_t output_begin = bitmap.count_before(tile);
        if (takes_rejected) {
            const uint32_t first = lesser(tile_begin + threadIdx.x * bitmap_items, bitmap.len);
            const uint32_t item_count = lesser(bitmap.len - first, uint32_t(bitmap_items));
            flags = ~flags & ((1u << item_count) - 1);
            const uint32_t all_passed = bitmap.counts[bitmap.tile_count() - 1];
            const uint32_t earlier_rejected = tile_begin - output_begin;
            output_begin = all_passed + earlier_rejected;
        }

        uint32_t chosen_count = 0;
        const uint32_t list_index = block_exclusive_scan(uint32_t(__popc(flags)), chosen_count, Add{});
        list_flagged(flags, chosen + list_index);
        __syncthreads();

        const CopyElement& payload = outputs.payload;
        const uint32_t first_part = (blockIdx.x % blocks_per_tile) * block_threads + threadIdx.x;
        const size_t parts = payload.size == 0 ? 0 : payload.parts_in(chosen_count);
        for (size_t i = first_part; i < parts; i += blocks_per_tile * block_threads) {
            const auto listed = uint32_t(payload.element_of(i));
            payload.copy_part(output_begin + listed, tile_begin + chosen[listed], payload.part_of(i));
        }
        if (blockIdx.x % blocks_per_tile == 0)
            outputs.describe(output_begin, tile_begin, chosen, chosen_count);
        const bool is_last_block = blockIdx.x + 1 == gridDim.x;
        if (!takes_rejected && is_last_block && threadIdx.x == 0)
            outputs.finish(output_begin + chosen_count, bitmap.len);
    }
};

}  // namespace rocprim_shim
