// The sizes and the scratch of our scans and reductions, for built-in operators and closures alike.
#pragma once
#include "device/block/chunked_scan.hpp"
#include "device/block/mirror.hpp"
#include "device/block/single_pass_compact.hpp"
#include "device/block/tuning.hpp"
#include "devices.hpp"
#include "host/launch.hpp"

namespace rocprim_shim {

inline size_t chunk_len_for(const Segments& segments) {
    const size_t tiles = divide_up(segments.extent, scan_tile);
    const size_t tiles_per_chunk = greater<size_t>(divide_up(tiles, tuning::fold_max_chunks), 1);
    return tiles_per_chunk * scan_tile;
}

// Cuts the data into chunks, and queues the reduction of their tails. There must be at least one segment.
template <class Fold>
Chunks<Fold> reduce_tails(Call& call, const Fold& fold, const Segments& segments, bool is_reversed = false) {
    const size_t chunk_len = chunk_len_for(segments);
    const size_t count = divide_up(segments.extent, chunk_len);
    auto* const tails = call.take<typename Fold::Accumulator>(count);
    const Chunks<Fold> chunks = {fold, segments, chunk_len, count, tails, is_reversed};
    launch(call, count, ReduceTails<Fold>{chunks});
    return chunks;
}

// Queues a `ChunkedScan`, and the reduction of its tails. A short scan is a single chunk, and so needs no
// tails.
template <class Fold>
void scan_in_chunks(Call& call, const Fold& fold, const Segments& segments, typename Fold::Accumulator start,
                    bool is_exclusive = false, bool is_reversed = false) {
    constexpr size_t one_block_len = tuning::scan_tiles_for_one_block * scan_tile;
    Chunks<Fold> chunks = {fold, segments, one_block_len, 1, nullptr, is_reversed};
    if (segments.extent > one_block_len) chunks = reduce_tails(call, fold, segments, is_reversed);
    launch(call, chunks.count, ChunkedScan<Fold>{chunks, is_exclusive, start});
}

// The segments of a reversed scan, with positions counted back from the end. Rows need no change, since they
// are their own mirror image.
inline Segments mirrored(Call& call, const Segments& segments) {
    if (segments.are_rows()) return segments;
    uint32_t* const begins = call.take<uint32_t>(segments.count + 1);
    uint32_t* const ends = call.take<uint32_t>(segments.count + 1);
    for_each(call, segments.count + 1, MirrorSegment{segments, begins, ends});
    Segments mirror = segments;
    mirror.begins = begins;
    mirror.ends = ends;
    return mirror;
}

// Takes and zeroes the memory of a `LookBack` whose values have `value_bytes` bytes.
inline AtomicU64* take_look_back(Call& call, size_t tiles, size_t value_bytes) {
    if (tiles == 1) return nullptr;
    const size_t words = look_back_words(tiles, value_bytes);
    AtomicU64* const memory = call.take<AtomicU64>(words);
    call.set(memory, 0, words * sizeof *memory);
    return memory;
}

// Calls `launch_blocks(count)` until there is a block for each tile. Blocks take their tiles by ticket, so
// each launch continues where the previous launch stopped.
template <class Launch>
void launch_for_tickets(size_t tiles, Launch launch_blocks) {
    for (size_t done = 0; done < tiles; done += max_blocks) launch_blocks(lesser(tiles - done, max_blocks));
}

// How many elements ahead a kernel with a look-back prefetches, if it reads `input_bytes` for each element.
inline size_t prefetch_distance(size_t input_bytes) {
    const size_t bytes = vendor::prefetch_cache_bytes() / tuning::single_pass_caches_per_prefetch;
    return bytes / greater<size_t>(input_bytes, 1);
}

// The arguments of a `SinglePassCompact` of `len` items in `tiles` tiles. The kernel reads `input_bytes`
// for each item.
inline CompactJob prepare_compaction(Call& call, size_t len, size_t tiles, size_t input_bytes,
                                     uint64_t* count) {
    const LookBack<uint32_t> look_back = {take_look_back(call, tiles, sizeof(uint32_t))};
    return {uint32_t(len), look_back, prefetch_distance(input_bytes), count};
}

}  // namespace rocprim_shim
