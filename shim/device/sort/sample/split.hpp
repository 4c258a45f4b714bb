// Computes: each tile of the sample sort ordered by bucket, and where each bucket starts in the tile.
// Method: each item descends a binary tree of the splitters to find its bucket. `BinLayout` then groups the
//   items by bucket.
// Shared memory: a count for each bucket, and one array that holds first the tree and then the ordered tile.
// Barriers: one after each of the tree, the counts, the starts and the tile is written; and those of the
//   scan.
#pragma once
#include "device/core/kernel.hpp"
#include "device/core/search.hpp"
#include "device/core/vectors.hpp"

#include "device/sort/sample/items.hpp"

namespace rocprim_shim::sample_sort {

// What the split leaves for the leaves.
template <class Code>
struct Tiles {
    uint32_t count;
    uint32_t tile_len;
    unsigned bucket_bits;
    Item<Code>* items;
    // A row for each tile: where each bucket starts in the tile, and then the tile's length.
    uint16_t* starts;

    SHIM_FN uint32_t bucket_count() const { return 1u << bucket_bits; }
    SHIM_FN uint32_t row_len() const { return bucket_count() + 1; }
};

template <class Code>
struct SplitTiles {
    static constexpr unsigned rounds = tuning::sample_sort_split_bytes / sizeof(Item<Code>);
    static constexpr unsigned max_tile_len = rounds * threads;

    // Where a node of the tree lies. If the keys have a few values that are equally frequent, the lanes read
    // nodes that are a power of two apart. Without gaps, those nodes would all be in one bank.
    SHIM_FN static constexpr uint32_t slot_of(uint32_t node) { return node + node / (warp_lanes / 2); }

    struct Shared {
        union {
            Item<Code> tree[slot_of(max_buckets)];
            Item<Code> tile[max_tile_len];
        };
        uint32_t counts[max_buckets];
    };

    static constexpr LaunchShape shape = {threads, tuning::sample_sort_resident_blocks, sizeof(Shared)};
    Source<Code> source;
    // One for each bucket. The first is not used.
    const Item<Code>* splitters;
    Tiles<Code> tiles;
    // Absent, or values that the block copies unchanged. The leaves cannot fetch values from the buffer that
    // they write.
    Column moved_values;
    OrderVerdicts verdicts;

    using Layout = BinLayout<threads, tuning::sample_sort_buckets_per_thread>;
    using Own = Striped<rounds>;

    __device__ void operator()() const {
        if (verdicts.found() != InputOrder::Mixed) return;
        SHIM_LARGE_SHARED(Vector<uint32_t>, memory, sizeof(Shared) / vector_bytes);
        Shared& shared = *reinterpret_cast<Shared*>(memory);
        const uint32_t first = blockIdx.x * tiles.tile_len;
        const Own own = {lesser(tiles.tile_len, source.len() - first)};
        const Layout layout = {shared.counts, unsigned(divide_up(tiles.bucket_count(), threads))};
        Item<Code> items[rounds];
        load_with_tree(shared, first, own, items);
        layout.clear();
        __syncthreads();

        uint32_t tickets[rounds];
        find_buckets(shared, own, items, tickets);
        own.for_each([&](unsigned k) { tickets[k] = layout.count(tickets[k]); });
        __syncthreads();
        layout.scan();
        __syncthreads();

        own.for_each([&](unsigned k) { shared.tile[layout.place(tickets[k])] = items[k]; });
        uint16_t* const row = tiles.starts + blockIdx.x * tiles.row_len();
#pragma unroll 1
        for (uint32_t bucket = threadIdx.x; bucket < tiles.row_len(); bucket += threads)
            row[bucket] = uint16_t(bucket < tiles.bucket_count() ? shared.counts[bucket] : own.len);
        __syncthreads();
        write_tile(shared, first, own.len);
        move_values(first, own);
    }

    // The loads of the splitters and of the items overlap.
    __device__ void load_with_tree(Shared& shared, uint32_t first, Own own,
                                   Item<Code> (&items)[rounds]) const {
        const Striped<tuning::sample_sort_buckets_per_thread> own_splitters = {tiles.bucket_count()};
        Item<Code> loaded[tuning::sample_sort_buckets_per_thread];
        own_splitters.for_each_in_batches([&](unsigned k) {
            // Clang would keep `loaded` in memory if whole 12-byte items were copied.
            const Item<Code>& splitter = splitters[own_splitters.clamped(k)];
            loaded[k] = {splitter.position, splitter.rank};
        });
        source.load(first, own, items);
        own_splitters.for_each([&](unsigned k) {
            const uint32_t node = tree_node_of(striped<threads>(k), tiles.bucket_count());
            shared.tree[slot_of(node)] = {loaded[k].position, loaded[k].rank};
        });
    }

    __device__ void find_buckets(const Shared& shared, Own own, const Item<Code> (&items)[rounds],
                                 uint32_t (&buckets)[rounds]) const {
        uint32_t nodes[rounds];
        own.for_each_in_batches([&](unsigned k) { nodes[k] = 1; });
#pragma unroll 1
        for (unsigned level = 0; level < tiles.bucket_bits; ++level)
            own.for_each_in_batches(
                [&](unsigned k) { nodes[k] = 2 * nodes[k] + !(items[k] < shared.tree[slot_of(nodes[k])]); });
        own.for_each_in_batches([&](unsigned k) { buckets[k] = nodes[k] - tiles.bucket_count(); });
    }

    // A tile starts at a multiple of a vector, and its buffer has room for a whole last vector.
    __device__ void write_tile(const Shared& shared, uint32_t first, uint32_t len) const {
        const auto* const from = reinterpret_cast<const Vector<uint32_t>*>(shared.tile);
        auto* const to = reinterpret_cast<Vector<uint32_t>*>(tiles.items + first);
        const auto vectors = uint32_t(divide_up(len * sizeof(Item<Code>), vector_bytes));
#pragma unroll 1
        for (uint32_t index = threadIdx.x; index < vectors; index += threads) to[index] = from[index];
    }

    __device__ void move_values(uint32_t first, Own own) const {
        with_value_word(moved_values, [&](auto word) {
            using W = decltype(word);
            W values[rounds];
            own.for_each_in_batches(
                [&](unsigned k) { values[k] = moved_values.input_as<W>()[first + own.clamped(k)]; });
            own.for_each(
                [&](unsigned k) { moved_values.output_as<W>()[first + striped<threads>(k)] = values[k]; });
        });
    }
};

}  // namespace rocprim_shim::sample_sort
