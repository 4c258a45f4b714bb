// Sorts a tile in each block: some short segments of one bin, or a piece of a long one.
//
// The network sorts 32-bit words, each a digit of a key above the key's position. That is stable, so a few
// passes from the lowest digit up sort keys of any width, at a cost that does not depend on the data. Two
// such passes take fewer instructions than one on 64-bit words.
#pragma once
#include "launch.hpp"
#include "plan.hpp"
#include "ranks.hpp"
#include "sort_column.hpp"

namespace rocprim_shim::kernels {

// Each of its segments has 2^bits slots.
struct Tile {
    static constexpr uint32_t nowhere = ~0u;

    unsigned bits;
    uint32_t count;
    // If null, the segments are rows.
    const Entry* entries;
    uint32_t begin, stride, len;
    unsigned merges;

    // Where in the data each of this thread's slots is. They are a block apart, so that access coalesces.
    __device__ void locate(uint32_t (&where)[network_items]) const {
        const auto each = [&](auto segment_at) {
#pragma unroll
            for (unsigned k = 0; k < network_items; ++k) {
                const uint32_t slot = k * block_threads + threadIdx.x, index = slot & ((1u << bits) - 1);
                const Entry segment = segment_at(slot >> bits);
                where[k] = index < segment.second ? segment.first + index : nowhere;
            }
        };
        if (entries)
            each([&](uint32_t i) { return i < count ? entries[i] : Entry{}; });
        else
            each([&](uint32_t i) { return Entry{begin + i * stride, i < count ? len : 0}; });
    }
};

// Which blocks take which entries. All the long segments are one class, after a class for each short bin.
struct Tiles {
    static constexpr unsigned long_class = tile_bits + 1;
    struct Class {
        uint32_t first_block, first_entry, entries;
    };
    Plan plan;
    Class classes[long_class + 1];

    __device__ Tile own() const {
        unsigned bits = long_class;
        Class in = classes[long_class];
#pragma unroll
        for (int c = tile_bits; c >= 0; --c)
            if (blockIdx.x >= classes[c].first_block) bits = unsigned(c), in = classes[c];
        const uint32_t block = blockIdx.x - in.first_block;
        if (bits == long_class) {
            const Piece piece = plan.piece(block);
            const uint32_t len = lesser(piece.len - piece.offset, uint32_t(tile_len));
            return {bin_of(len), 1, nullptr, piece.begin + piece.offset, 0, len, piece.merges()};
        }
        const uint32_t most = tile_len >> bits, first = block * most,
                       count = lesser(in.entries - first, most);
        const uint32_t stride = uint32_t(plan.segments.stride);
        if (!plan.entries)
            return {bits, count, nullptr, first * stride, stride, uint32_t(plan.segments.longest), 0};
        const Entry* entries = plan.entries + in.first_entry + first;
        if (count == 1) return {bits, 1, nullptr, entries->first, 0, entries->second, 0};
        return {bits, count, entries, 0, 0, 1u << bits, 0};
    }
};

// Values are absent, or words of 4 or 8 bytes.
template <class Code>
struct TileSort : Shape<(sizeof(Code) == 4 ? 3 : 2)> {
    using Words = uint32_t[network_items];

    Tiles tiles;
    Ranks<Code> ranks;
    unsigned begin_bit, end_bit;
    Column keys, values;

    // A thread's slots when it meets global memory, and when it sorts.
    __device__ static unsigned striped(unsigned k) { return spread(threadIdx.x) + spread(k * block_threads); }
    __device__ static unsigned blocked(unsigned k) { return spread(threadIdx.x * network_items) + k; }

    // Through shared memory: `write(k)` for each k, and then `read(k)`.
    template <class Write, class Read>
    __device__ static void pass_round(Write write, Read read) {
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) write(k);
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) read(k);
        __syncthreads();
    }

    // Sets `from` to where in shared memory the element of each striped slot comes from.
    __device__ void find_order(const Tile& tile, const Code (&bits)[network_items], uint32_t* shared,
                               Words& from) const {
        const uint32_t mask = (1u << tile.bits) - 1, first = threadIdx.x * network_items;
        const bool busy = threadIdx.x / 64 * 64 * network_items < ((tile.count - 1) << tile.bits) + tile.len;
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) from[k] = blocked(k);
#pragma unroll 1
        for (unsigned shift = begin_bit; tile.bits && shift < end_bit; shift += 32 - tile.bits) {
            Words items;
            pass_round(
                [&](unsigned k) { shared[striped(k)] = uint32_t(ranks(bits[k]) >> shift) << tile.bits; },
                [&](unsigned k) { items[k] = shared[from[k]] | ((first + k) & mask); });
            Network{items, shared, busy}.sort(tile.bits);
            const auto source = [&](unsigned k) { return spread(((first + k) & ~mask) | (items[k] & mask)); };
            if (shift == begin_bit) {
#pragma unroll
                for (unsigned k = 0; k < network_items; ++k) from[k] = source(k);
            } else {
                pass_round([&](unsigned k) { shared[blocked(k)] = from[k]; },
                           [&](unsigned k) { from[k] = shared[source(k)]; });
            }
        }
        pass_round([&](unsigned k) { shared[blocked(k)] = from[k]; },
                   [&](unsigned k) { from[k] = shared[striped(k)]; });
    }

    template <class W, class T>
    __device__ static void load(const Column& column, const Words& where, T (&data)[network_items],
                                T padding) {
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k)
            data[k] =
                where[k] == Tile::nowhere ? padding : reinterpret_cast<const W*>(column.input)[where[k]];
    }

    template <class T>
    __device__ static void permute(T (&data)[network_items], uint32_t* shared, const Words& from) {
        const auto write = [&](unsigned k) { shared[striped(k)] = uint32_t(data[k]); };
        if constexpr (sizeof(T) == 4) {
            pass_round(write, [&](unsigned k) { data[k] = shared[from[k]]; });
        } else {
            // Each round takes the low half out and puts the new one in at the top.
            const auto read = [&](unsigned k) { data[k] = data[k] >> 32 | T(shared[from[k]]) << 32; };
            pass_round(write, read);
            pass_round(write, read);
        }
    }

    template <class W, class T>
    __device__ static void store(W* output, const Words& where, const T (&data)[network_items]) {
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k)
            if (where[k] != Tile::nowhere) output[where[k]] = W(data[k]);
    }

    __device__ void operator()() const {
        __shared__ uint32_t shared[spread(tile_len)];
        const Tile tile = tiles.own();
        Words where, from;
        Code bits[network_items];
        tile.locate(where);
        with_key_word<Code>(keys.size,
                            [&](auto word) { load<decltype(word)>(keys, where, bits, ranks.last_key()); });
        find_order(tile, bits, shared, from);

        permute(bits, shared, from);
        with_key_word<Code>(keys.size,
                            [&](auto word) { store(keys.before<decltype(word)>(tile.merges), where, bits); });
        const auto move_values = [&](auto word) {
            decltype(word) data[network_items];
            load<decltype(word)>(values, where, data, word);
            permute(data, shared, from);
            store(values.before<decltype(word)>(tile.merges), where, data);
        };
        if (values.size == 4) move_values(uint32_t{});
        if (values.size == 8) move_values(uint64_t{});
    }
};

}  // namespace rocprim_shim::kernels
