// Computes: `output[indices[i]] = input[i]`, where the last of repeated indices wins.
// Method: `ClaimSlots` finds the last element for each index, by an atomic maximum in a hash table with
//   linear probing. `Map` then moves the element that each slot of the table names.
//
//   Atomics on one address take turns. So a block first drops most of the elements that a later one of its
//   own tile overwrites, by the same method in shared memory, with no probing.
// Shared memory: in `ClaimSlots`, that table, and the tile's indices.
// Barriers: one after the table is cleared and the indices are written, and one after the table is filled.
#pragma once
#include "device/core/access.hpp"
#include "device/core/block.hpp"
#include "device/core/hash.hpp"
#include "device/core/map.hpp"

namespace rocprim_shim {

// A slot holds an element's position plus one, or 0 if it is empty. Its key is that element's index.
struct ScatterTable {
    LoadWord indices;
    // An index from this on is outside the output, as the bits of a negative one are. It is left out.
    uint64_t limit;
    uint32_t* holders;
    size_t slots;
    // Where the output is not much longer than the input, slot i is for index i, and nothing is hashed.
    bool is_direct;

    // The slot for `index`. If it has none yet, an empty one is given `claim`.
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

// A block for each tile of the indices.
struct ClaimSlots {
    static constexpr LaunchShape shape = {};
    ScatterTable table;
    size_t len;

    static constexpr unsigned items = tuning::map_items;

    __device__ void operator()() const {
        __shared__ uint64_t tile_indices[map_tile];
        // For each hash, the last element of the tile that has it.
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
            if (!is_overwritten && index < table.limit) table.claim_slot(tile_begin + i, index);
        }
    }
};

// For `Map`, over the parts of an element for each slot.
struct LoadSlotHolder {
    const uint32_t* holders;
    unsigned part_bits;

    __device__ uint32_t operator()(size_t i) const { return holders[i >> part_bits]; }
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

// For `Map` of a permutation, whose inverse it writes over words that have every bit set. Of a repeated index
// it keeps the first position.
template <class W>
struct StoreFirstPosition {
    W* inverse;
    uint64_t limit;

    __device__ void operator()(size_t position, uint64_t index) const {
        if (index < limit) atomicMin(inverse + index, W(position));
    }
};

}  // namespace rocprim_shim
