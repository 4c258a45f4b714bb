// The paths that a sort can take. Every path gives the same bytes.
#pragma once

#include "device/sort/tuning.hpp"
#include "src/sort/sort.hpp"
#include "src/sort/variants.hpp"

namespace rocprim_shim {

inline SortVariant variant_of(const SortJob& job) {
    return {job.key.kind, job.key.size, job.values.size, job.descending};
}

// The buffers for a vendor's sort that reads the inputs and writes the outputs, with no double buffer.
inline UntypedSortBuffers input_to_output(const SortJob& job) {
    return {const_cast<char*>(job.keys.input), job.keys.output, const_cast<char*>(job.values.input),
            job.values.output, /*ping_pong=*/false};
}

// The passes of the vendor's radix sort over these bits.
inline size_t radix_passes(BitRange bits) { return divide_up(bits.width(), tuning::vendor_pass_bits); }

// Whether `sort_by_prefix` applies to the job.
inline bool may_have_unused_bits(const SortJob& job) {
    return job.key.size == 8 && job.key.kind != Kind::Float && job.is_whole() && job.uses_all_bits();
}

// In nans.cpp.
rocprim_shim_method sort_with_nans_last(Call& call, SortJob job);

// In unknown_lengths.cpp.
rocprim_shim_method sort_with_unknown_lengths(Call& call, const SortJob& job);

// In distribution.cpp: whether the current device has enough shared memory for the distribution sort.
bool distribution_fits_gpu();

// In sample_sort.cpp: whether `sort_by_sampling` takes the job, on the current device.
bool sample_sort_applies(const SortJob& job);

// In radix.cpp. `vendor_radix_sort` needs a job whose base variant is built, and for which
// `vendor_radix_sort_may_hang` is false. `own_radix_sort` takes any job.
bool vendor_radix_sort_may_hang(const SortJob& job);
void vendor_radix_sort(Call& call, SortJob job);
rocprim_shim_method own_radix_sort(Call& call, SortJob job);

// The remaining paths take values that are absent, or are words of 4 or 8 bytes. `sort_by_network` also takes
// any other values that have a spare. Each path returns false, with nothing queued, for a job that it cannot
// take. Each path has its own file in this folder.
bool sort_by_network(Call& call, SortJob job);
bool sort_by_distribution(Call& call, const SortJob& job);
// If the values' input is null, each key's value is its index.
bool sort_by_sampling(Call& call, const SortJob& job);
bool sort_by_counting(Call& call, const SortJob& job);
// With `may_distribute`, keys that use most of their bits take the distribution sort.
bool sort_by_prefix(Call& call, const SortJob& job, bool may_distribute);

}  // namespace rocprim_shim
