// Sorts a tile in each block: some short segments of one bin, or a piece of a long one.
//
// The network sorts 32-bit words, each 16 bits of a key above the key's place. That is stable, so passes from
// the lowest digit up sort keys of any width, at a cost that does not depend on the data. Two such passes
// take fewer instructions than one on 64-bit words.
#pragma once
#include "launch.hpp"
#include "plan.hpp"
#include "ranks.hpp"
#include "sort_column.hpp"

namespace rocprim_shim::kernels {

// Where in the data a thread's slots are. They are a block apart, so that access coalesces.
struct Slots {
    // An empty slot has the position of some other element of the tile, so that loads need no test.
    uint32_t positions[network_items];
    uint32_t filled;

    __device__ bool has(unsigned k) const { return filled >> k & 1; }
};

// Each of its segments has 2^bits slots.
struct Tile {
    unsigned bits;
    uint32_t count;
    // If null, the segments are rows.
    const Entry* entries;
    uint32_t begin, stride, len;
    unsigned merges;

    // Returned by value, they would stay in private memory on ROCm 6.4.
    __device__ void find_own(Slots& slots) const {
        const uint32_t mask = (1u << bits) - 1, segment = threadIdx.x >> bits, index = threadIdx.x & mask;
        slots = {};
        // What k adds to those is the same in every thread.
        const auto each = [&](auto locate) {
#pragma unroll
            for (unsigned k = 0; k < network_items; ++k) {
                uint32_t position;
                const bool filled = locate(k * block_threads >> bits, k * block_threads & mask, position);
                slots.positions[k] = filled ? position : begin;
                if (filled) slots.filled |= 1u << k;
            }
        };
        if (entries)
            each([&](uint32_t more_segments, uint32_t further, uint32_t& position) {
                const Entry entry = entries[lesser(segment + more_segments, count - 1)];
                position = entry.first + index + further;
                return (segment + more_segments < count) & (index + further < entry.second);
            });
        else
            each([&, own = begin + segment * stride + index](uint32_t more_segments, uint32_t further,
                                                             uint32_t& position) {
                position = own + (more_segments * stride + further);
                return (int(more_segments) < int(count - segment)) & (int(further) < int(len - index));
            });
        // Seeing through the mask, the compiler would keep its bits apart, and spill them.
        slots.filled = vendor::shuffle(slots.filled, lane());
    }
};

// Which blocks take which entries. There is a class for each short bin, and the highest is for the pieces of
// the long segments. Higher classes come first.
struct Tiles {
    static constexpr unsigned long_class = tile_bits + 1;
    struct Class {
        uint32_t blocks, entries;
    };
    Plan plan;
    Class classes[long_class + 1];

    __device__ Tile own() const {
        unsigned bits = long_class;
        uint32_t block = blockIdx.x, first_entry = 0, end_entry = 0, reached = ~0u;
        // Sums and masks stay in nvcc's uniform registers, and out of private memory on ROCm 5.3.
#pragma unroll
        for (int c = long_class; c >= 0; --c) {
            end_entry += classes[c].entries & reached;
            reached = block >= classes[c].blocks ? reached : 0;
            block -= classes[c].blocks & reached, first_entry += classes[c].entries & reached,
                bits += reached;
        }
        if (bits == long_class) {
            const Piece piece = plan.piece(block);
            const uint32_t len = lesser(piece.len - piece.offset, uint32_t(tile_len));
            return {bin_of(len), 1, nullptr, piece.begin + piece.offset, 0, len, piece.merges()};
        }
        const uint32_t most = tile_len >> bits, first = block * most,
                       count = lesser(end_entry - first_entry - first, most);
        const uint32_t stride = uint32_t(plan.segments.stride);
        if (!plan.entries)
            return {bits, count, nullptr, first * stride, stride, uint32_t(plan.segments.longest), 0};
        const Entry* entries = plan.entries + first_entry + first;
        if (count == 1) return {bits, 1, nullptr, entries->first, 0, entries->second, 0};
        return {bits, count, entries, entries->first, 0, 1u << bits, 0};
    }
};

// Values are absent, or words of 4 or 8 bytes.
template <class Code>
struct TileSort : Shape<(sizeof(Code) == 4 ? 4 : 3)> {
    using Words = uint32_t[network_items];
    using Shared = uint32_t[spread(tile_len)];

    Tiles tiles;
    Ranks<Code> ranks;
    unsigned begin_bit, end_bit;
    Column keys, values;

    // A place is where a slot lies in shared memory, in bytes. These are a thread's places when it meets
    // global memory, and when it sorts.
    __device__ static unsigned striped(unsigned k) {
        return 4 * (spread(threadIdx.x) + spread(k * block_threads));
    }
    __device__ static unsigned blocked(unsigned k) { return 4 * (spread(threadIdx.x * network_items) + k); }
    __device__ static uint32_t& at(Shared& shared, unsigned place) {
        return *reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(shared) + place);
    }

    template <class F>
    __device__ static void each(F f) {
#pragma unroll
        for (unsigned k = 0; k < network_items; ++k) f(k);
    }

    template <class W, class T>
    __device__ static void load(const Column& column, const Slots& slots, T (&data)[network_items]) {
        each([&](unsigned k) { data[k] = reinterpret_cast<const W*>(column.input)[slots.positions[k]]; });
    }

    // Sets `from` to the place that the element of each striped slot comes from.
    __device__ void find_order(const Tile& tile, const Slots& slots, Shared& digits, Shared& spare,
                               Words& from) const {
        const bool busy = threadIdx.x / 64 * 64 * network_items < ((tile.count - 1) << tile.bits) + tile.len;
        each([&](unsigned k) { from[k] = blocked(k); });
#pragma unroll 1
        for (unsigned shift = begin_bit; tile.bits && shift < end_bit; shift += 16) {
            const bool is_low = (shift - begin_bit) % 32 == 0;
            if (is_low) {
                Code bits[network_items];
                with_key_word<Code>(keys.size, [&](auto word) { load<decltype(word)>(keys, slots, bits); });
                each([&](unsigned k) {
                    at(digits, striped(k)) = uint32_t(ranks(bits[k]) >> shift) | (slots.has(k) ? 0 : ~0u);
                });
                __syncthreads();
            }
            Words items;
            const char* halves = reinterpret_cast<const char*>(digits) + (is_low ? 0 : 2);
            each([&](unsigned k) {
                items[k] = *reinterpret_cast<const uint16_t*>(halves + from[k]) * 0x10000u + blocked(k);
            });
            Network{items, spare, busy}.sort(tile.bits);
            if (shift == begin_bit) {
                each([&](unsigned k) { from[k] = items[k] & 0xFFFF; });
                continue;
            }
            each([&](unsigned k) { at(spare, blocked(k)) = from[k]; });
            __syncthreads();
            each([&](unsigned k) { from[k] = at(spare, items[k] & 0xFFFF); });
            __syncthreads();
        }
        each([&](unsigned k) { at(spare, blocked(k)) = from[k]; });
        __syncthreads();
        each([&](unsigned k) { from[k] = at(spare, striped(k)); });
    }

    // Moves a column through shared memory: `low` is free, and `high` is once every thread gets here.
    template <class W>
    __device__ static void move(const Column& column, unsigned merges, const Slots& slots, const Words& from,
                                Shared& low, Shared& high) {
        CodeOf<W> data[network_items];
        load<W>(column, slots, data);
        if constexpr (sizeof(W) == 8) {
            __syncthreads();
            each([&](unsigned k) { at(high, striped(k)) = uint32_t(data[k] >> 32); });
        }
        each([&](unsigned k) { at(low, striped(k)) = uint32_t(data[k]); });
        __syncthreads();
        W* const output = column.before<W>(merges);
        each([&](unsigned k) {
            data[k] = at(low, from[k]);
            if constexpr (sizeof(W) == 8) data[k] |= uint64_t(at(high, from[k])) << 32;
            if (slots.has(k)) output[slots.positions[k]] = W(data[k]);
        });
        if constexpr (sizeof(W) == 8) __syncthreads();
    }

    __device__ void operator()() const {
        __shared__ Shared first, second;
        const Tile tile = tiles.own();
        Slots slots;
        tile.find_own(slots);
        Words from;
        find_order(tile, slots, first, second, from);
        with_key_word<Code>(keys.size, [&](auto word) {
            move<decltype(word)>(keys, tile.merges, slots, from, first, second);
        });
        if (values.size == 4) move<uint32_t>(values, tile.merges, slots, from, second, first);
        if (values.size == 8) move<uint64_t>(values, tile.merges, slots, from, second, first);
    }
};

}  // namespace rocprim_shim::kernels
