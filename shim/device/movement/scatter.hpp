// Computes: `output[indices[i]] = input[i]`, where the last of repeated indices wins.
// Method: `ClaimSlots` finds the last element for each index, by an atomic maximum in a hash table with
//   linear probing. `Map` then moves the element that each slot of the table names.
//
//   Atomics on one address are serialised. So a block first drops most of the elements that a later
//   element of the same tile overwrites. It finds them with a second hash table in shared memory, which
//   has no probing.
// Shared memory: in `ClaimSlots`, the block's hash table, and the tile's indices.
// Barriers: one after the table is cleared and the indices are written, and one after the table is filled.
#pragma once
#include "device/block/alarm.hpp"
#include "device/block/collectives.hpp"
#include "device/core/access.hpp"
#include "device/core/hash.hpp"
#include "device/core/map.hpp"
#include "device/core/tuning.hpp"

namespace rocprim_shim {

// The hash table in global memory. A slot holds an element's position in the input plus one, or 0 if the slot
// is empty. The slot's key is not stored: it is that element's entry in `indices`.
struct ScatterTable {
    LoadWord indices;
    // An index at or above this limit is outside the output, and its element is skipped. A negative index,
    // read as an unsigned word, is never below the limit.
    uint64_t limit;
    // There is one more word after the slots, which is not 0 if the scatter is refused.
    uint32_t* holders;
    size_t slots;
    // Where the output is not much longer than the input, slot i is for index i, and nothing is hashed.
    bool is_direct;

    // Returns the slot for `index`. If the index has no slot yet, it takes an empty slot and stores
    // `claim` there.
    __device__ size_t find_slot(uint64_t index, uint32_t claim) const {
        size_t slot = hash_below(index, slots);
        for (;;) {
            const uint32_t holder = atomicCAS(&holders[slot], 0u, claim);
            if (holder == 0 || indices(holder - 1) == index) return slot;
            slot = slot + 1 == slots ? 0 : slot + 1;
        }
    }

    __device__ void claim_slot(size_t position, uint64_t index) const {
        const uint32_t claim = uint32_t(position + 1);
        const size_t slot = is_direct ? index : find_slot(index, claim);
        atomicMax(&holders[slot], claim);
    }
};

// Fills the table. A block takes one tile of the indices.
struct ClaimSlots {
    static constexpr LaunchShape shape = {};
    ScatterTable table;
    size_t len;
    // With an alarm, an index outside the output refuses the whole scatter.
    Alarm alarm;

    static constexpr unsigned items = tuning::map_items;

    __device__ void operator()() const {
        __shared__ uint64_t tile_indices[map_tile];
        // For each hash value, the last element of the tile whose index has that hash.
        __shared__ uint32_t last_with_hash[map_tile];
        const size_t tile_begin = size_t(blockIdx.x) * map_tile;
        const auto tile_len = unsigned(lesser<size_t>(len - tile_begin, map_tile));
        uint64_t indices[items];
        table.indices.load_items([&](unsigned k) { return tile_begin + lesser(striped(k), tile_len - 1); },
                                 indices);
#pragma unroll
        for (unsigned k = 0; k < items; ++k) {
            tile_indices[striped(k)] = indices[k];
            last_with_hash[striped(k)] = 0;
        }
        __syncthreads();
#pragma unroll
        for (unsigned k = 0; k < items; ++k)
            if (striped(k) < tile_len)
                atomicMax(&last_with_hash[hash_below(indices[k], map_tile)], striped(k));
        __syncthreads();

#pragma unroll 1
        for (unsigned i = threadIdx.x; i < tile_len; i += block_threads) {
            const uint64_t index = tile_indices[i];
            const uint32_t last = last_with_hash[hash_below(index, map_tile)];
            const bool is_overwritten = last != i && tile_indices[last] == index;
            if (is_overwritten) continue;
            if (index < table.limit) {
                table.claim_slot(tile_begin + i, index);
            } else if (alarm.word) {
                atomicMax(&table.holders[table.slots], 1u);
                alarm.raise();
            }
        }
    }
};

// The load and the store of the `Map` that moves the elements. The `Map` runs over the slots, with one item
// for each part of an element (see `CopyElement`).
struct LoadSlotHolder {
    const uint32_t* holders;
    size_t slots;
    unsigned part_bits;

    __device__ uint32_t operator()(size_t i) const {
        const uint32_t holder = holders[i >> part_bits];
        const bool is_refused = holders[slots] != 0;
        return is_refused ? 0 : holder;
    }
};

struct MoveSlotHolder {
    ScatterTable table;
    CopyElement copy;

    __device__ void operator()(size_t i, uint32_t holder) const {
        if (holder == 0) return;
        const uint32_t position = holder - 1;
        const size_t index = table.is_direct ? copy.element_of(i) : table.indices(position);
        copy.copy_part(index, position, copy.part_of(i));
    }
};

// The store of a `Map` that inverts a permutation. Every word of `inverse` must start with all its bits set.
// If an index is repeated, its first position is kept.
template <class W>
struct StoreFirstPosition {
    W* inverse;
    uint64_t limit;

    __device__ void operator()(size_t position, uint64_t index) const {
        if (index < limit) atomicMin(inverse + index, W(position));
    }
};

}  // namespace rocprim_shim
