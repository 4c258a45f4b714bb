// The sizes of tiles and blocks that differ between architectures.
//
// On AMD each leaves room for two workgroups on a compute unit, which `ci/rtc` checks. Those sizes have not
// been timed. NVIDIA's were chosen on an H100.
#pragma once
#include "device/core/basics.hpp"

// The host and the device must agree, so a build has one policy. With several targets it takes the earliest
// of theirs, which fits them all.
#ifndef SHIM_ARCHITECTURE
#define SHIM_ARCHITECTURE Rdna
#endif

namespace rocprim_shim {

enum class Architecture {
    // gfx10 and later. A compute unit has 64 KiB of LDS, and runs 1024 threads.
    Rdna,
    // gfx9. It has 64 KiB, and runs 2048 threads.
    Cdna,
    // gfx950. It has 160 KiB.
    Cdna4,
    Nvidia
};

constexpr Architecture architecture = vendor::is_amd ? Architecture::SHIM_ARCHITECTURE : Architecture::Nvidia;

template <class T>
SHIM_FN constexpr T by_architecture(T rdna, T cdna, T cdna4, T nvidia) {
    switch (architecture) {
    case Architecture::Rdna: return rdna;
    case Architecture::Cdna: return cdna;
    case Architecture::Cdna4: return cdna4;
    default: return nvidia;
    }
}

namespace tuning {

// clang-format off
//                                                                  RDNA    CDNA  CDNA 4  NVIDIA
// The threads of a block that has a segment or a cache to itself.
constexpr unsigned large_block_threads          = by_architecture(   512,   1024,   1024,   1024);
// The bins that a histogram's block caches. One large cache misses less than several small ones.
constexpr unsigned histogram_cached_bins        = by_architecture(  4096,   4096,   8192,   8192);
// Whether the segmented sort holds its keys in registers throughout. Two blocks to a unit leave enough.
constexpr bool tile_sort_keeps_keys             = by_architecture(  true,   true,   true,  false);

// The groups of tiles that a look-back reads at once. They should span the tiles that finish during one look.
constexpr unsigned look_back_window             = by_architecture(    32,     32,     32,     16);

// With 512, a tile has runs of 128 bytes for each digit: whole lines for the kernel that gathers them.
constexpr unsigned distribution_split_threads   = by_architecture(   256,    256,    512,    512);
// With 256, the tables are a third of the keys: too much for `Auto` if the caller gave a spare.
constexpr bool distribution_with_spare          = by_architecture( false,  false,   true,   true);
// A thread has 16 keys of a leaf. Two levels leave 4096 of 2^28 keys in a part, so 320 have a quarter to
// spare. With fewer threads, that length takes a third level.
constexpr unsigned distribution_leaf_threads_32 = by_architecture(   256,    256,    320,    320);
constexpr unsigned distribution_leaf_threads_64 = by_architecture(   192,    192,    320,    320);
// The tiles whose runs a thread that plans has in flight, and then in shared memory.
constexpr unsigned distribution_plan_loads      = by_architecture(     8,      8,     16,     16);

// The shared memory for the candidates of a descent. It sets the largest k.
constexpr unsigned candidate_bytes              = by_architecture( 16384,  16384,  32768,  32768);
// The same for a block that selects by a sample, and the digit that it selects and sorts by. The sampler has
// its threads.
constexpr unsigned block_select_list_bytes      = by_architecture( 24576,  24576,  32768,  65536);
constexpr unsigned block_select_digit_bits      = by_architecture(    10,     10,     12,     12);
constexpr unsigned block_select_threads         = by_architecture(   512,    512,    512,   1024);
// The splitters of a bucket sort whose even buckets are crowded.
constexpr unsigned bucket_sort_splitters        = by_architecture(   128,    128,    256,    256);

// The tokens that the sampler lists in shared memory.
constexpr unsigned sample_list_len              = by_architecture(  1216,   1216,   3072,   3072);
// The vectors that one of its threads has in flight. With more, RDNA's registers would spill.
constexpr unsigned sample_loads                 = by_architecture(     2,      4,      4,      4);

// The widest element for which a transposition has a large tile.
constexpr unsigned transpose_large_element      = by_architecture(     4,      4,      8,      8);
// clang-format on

}  // namespace tuning
}  // namespace rocprim_shim
