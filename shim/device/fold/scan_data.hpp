// How the single-pass scan divides a tile among its threads, and how it reads and writes an array.
#pragma once
#include "device/block/collectives.hpp"
#include "device/core/vectors.hpp"
#include "device/fold/folds.hpp"
#include "device/fold/tuning.hpp"

namespace rocprim_shim {

// Each warp has a contiguous stretch of the tile, and loads it in `Rounds` rounds. In each round, a lane has
// `Width` consecutive items.
template <class T, unsigned Rounds, unsigned Width>
struct ScanLayout {
    static constexpr unsigned rounds = Rounds;
    static constexpr unsigned width = Width;
    static constexpr unsigned round_len = warp_lanes * width;
    static constexpr unsigned tile_len = block_warps * rounds * round_len;

    struct Items {
        T at[width];
    };
};

// The input and the output of a scan of an array. A lane loads a 16-byte vector of elements in each round.
// The input may be the output.
template <class T>
struct ArrayScanData {
    using Item = AccumulatorOf<T>;
    // 16-bit floats take twice their size in registers, so they have half the rounds.
    using Layout =
        ScanLayout<Item, tuning::single_pass_vectors * sizeof(T) / sizeof(Item), vector_bytes / sizeof(T)>;
    using Items = typename Layout::Items;
    const T* input;
    T* output;
    size_t len;

    static constexpr unsigned rounds = Layout::rounds;
    static constexpr unsigned width = Layout::width;
    static constexpr unsigned round_len = Layout::round_len;
    static constexpr unsigned tile_len = Layout::tile_len;

    __device__ void prefetch_tile(size_t begin) const {
        constexpr unsigned line_len = cache_line_bytes / sizeof(T);
#pragma unroll
        for (unsigned offset = 0; offset < tile_len; offset += block_threads * line_len) {
            const unsigned in_tile = offset + threadIdx.x * line_len;
            if (in_tile < tile_len && begin + in_tile < len) vendor::prefetch(input + begin + in_tile);
        }
    }

    __device__ static bool is_aligned(const T* data) {
        return reinterpret_cast<uintptr_t>(data) % vector_bytes == 0;
    }

    struct alignas(vector_bytes) Elements {
        T at[width];
    };

    // Past the end the items are zeros, which change no result that is stored.
    __device__ void load(size_t first, bool is_full, Items (&items)[rounds]) const {
        const T* const from = input + first;
        if (is_full && is_aligned(input)) {
#pragma unroll
            for (unsigned k = 0; k < rounds; ++k) {
                const Elements elements =
                    vendor::load_streaming(reinterpret_cast<const Elements*>(from + k * round_len));
#pragma unroll
                for (unsigned j = 0; j < width; ++j) items[k].at[j] = Item(elements.at[j]);
            }
            return;
        }
        const unsigned left = left_from(first);
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j)
                items[k].at[j] = k * round_len + j < left ? Item(from[k * round_len + j]) : Item(0);
        }
    }

    __device__ void store(size_t first, bool is_full, const Items (&items)[rounds]) const {
        T* const to = output + first;
        if (is_full && is_aligned(output)) {
#pragma unroll
            for (unsigned k = 0; k < rounds; ++k) {
                Elements elements;
#pragma unroll
                for (unsigned j = 0; j < width; ++j) elements.at[j] = element_of<T>(items[k].at[j]);
                vendor::store_streaming(reinterpret_cast<Elements*>(to + k * round_len), elements);
            }
            return;
        }
        const unsigned left = left_from(first);
#pragma unroll
        for (unsigned k = 0; k < rounds; ++k) {
#pragma unroll
            for (unsigned j = 0; j < width; ++j)
                if (k * round_len + j < left) to[k * round_len + j] = element_of<T>(items[k].at[j]);
        }
    }

    // The number of elements from `first` to the end of the array, capped at the length of a tile.
    __device__ unsigned left_from(size_t first) const {
        return unsigned(lesser<size_t>(len - lesser(first, len), tile_len));
    }
};

}  // namespace rocprim_shim
